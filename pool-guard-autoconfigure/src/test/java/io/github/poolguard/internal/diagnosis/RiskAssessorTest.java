package io.github.poolguard.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Forecast;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.snapshot.HoldState;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RiskAssessorTest {

    private final RiskAssessor assessor = new RiskAssessor(0.65);
    private final Given given = new Given().calm();

    private Risk after(int seconds) {
        given.at += seconds * Given.SECOND;
        return assessor.assess(given.snapshot()).risk();
    }

    @Test
    void littleTrafficIsUnknownUnlessThereIsPressure() {
        given.borrows = 19;
        assertThat(after(1)).isEqualTo(Risk.UNKNOWN);
        given.waitingShare = 0.6;
        assertThat(after(1)).isEqualTo(Risk.HIGH);
    }

    @Test
    void aShortfallCountsAfterThirtySeconds() {
        given.now("A", 280, 25, 0);
        assertThat(List.of(after(1), after(29), after(1))).containsExactly(Risk.LOW, Risk.LOW, Risk.ELEVATED);
        given.sites.clear();
        assertThat(after(1)).isEqualTo(Risk.LOW);
    }

    @Test
    void connectionsHeldOnPurposeAreTakenFromCapacity() {
        given.now("A", 200, 25, 0).holding(2, HoldState.HELD_ON_PURPOSE);
        assertThat(List.of(after(1), after(60))).containsOnly(Risk.LOW);
        given.holding(1, HoldState.HELD_ON_PURPOSE);
        assertThat(after(31)).isEqualTo(Risk.ELEVATED);
    }

    @Test
    void aLeakIsHighOnceItWouldEmptyThePoolSoon() {
        given.holding(2, HoldState.LEAKED);
        assertThat(after(1)).isEqualTo(Risk.ELEVATED);
        given.holding(4, HoldState.LEAKED);
        assertThat(assessor.assess(given.snapshot()))
                .extracting(Assessment::risk, Assessment::forecast)
                .containsExactly(Risk.HIGH, new Forecast(14.545, Forecast.Basis.LEAK));
    }

    @Test
    void aSteadyRiseIsHighOnlyFromAFullTrend() {
        List<Risk> risks = IntStream.range(0, 125)
                .mapToObj(second -> {
                    given.sites.clear();
                    given.now("A", 80 + 1.6 * second, 25, 0);
                    return after(1);
                })
                .toList();
        assertThat(risks.subList(0, 119)).containsOnly(Risk.LOW);
        assertThat(risks.get(124)).isEqualTo(Risk.HIGH);
    }

    @Test
    void highDoesNotFlapOnTheEdge() {
        assertThat(DoubleStream.of(0.4, 0.6, 0.4, 0.1).mapToObj(share -> {
                    given.waitingShare = share;
                    return after(1);
                }))
                .containsExactly(Risk.LOW, Risk.HIGH, Risk.HIGH, Risk.LOW);
    }

    @Test
    void aFailureOrAStallIsExhaustion() {
        given.sinceFailure = 9;
        assertThat(after(1)).isEqualTo(Risk.EXHAUSTED);
        given.sinceFailure = 11;
        assertThat(after(1)).isEqualTo(Risk.LOW);
        given.waiting = 1;
        given.stalled = 3;
        assertThat(after(1)).isEqualTo(Risk.EXHAUSTED);
    }

    @Test
    void demandIsALowerBoundWhenCallersWaitTheirTurnToAsk() {
        Given overloaded = new Given().now("A", 400, 25, 0);
        assertThat(assessor.assess(overloaded.snapshot()).littlesLaw())
                .extracting(LittlesLaw::demand, LittlesLaw::demandIsLowerBound)
                .containsExactly(15.0, false);
        overloaded.attemptsPerBorrow = 1;
        assertThat(assessor.assess(overloaded.snapshot()).littlesLaw().demandIsLowerBound())
                .isTrue();
    }
}
