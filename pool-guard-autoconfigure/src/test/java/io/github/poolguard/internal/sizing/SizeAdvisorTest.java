package io.github.poolguard.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Finding;
import io.github.poolguard.Sizing;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.Given;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeAdvisorTest {

    private final SizeAdvisor advisor = new SizeAdvisor(0.05, 0.65);
    private final Given given = new Given().calm();
    private final Trace busy = Traces.poisson(20_000, 320, 0.025, 10, 0);

    private SizeAdvice advise(Trace trace) {
        Finding cause = given.verdict().cause();
        return advisor.advise(
                given.toSize(),
                cause == null ? Trouble.NONE : FindingKind.of(cause).trouble(),
                trace,
                true);
    }

    @Test
    void replaysTheTrafficAndRemembersThePeakForADay() {
        SizeAdvice peak = advise(busy);
        assertThat(peak.recommendedSize()).isEqualTo(14);
        assertThat(peak.sizing().method()).isEqualTo(Sizing.Method.REPLAY);
        assertThat(peak.sizing().fix()).endsWith("\nspring.datasource.hikari.maximum-pool-size=14");
        Trace night = Traces.paced(1000, 10, 0.025, 0, false);
        assertThat(advise(night))
                .extracting(
                        SizeAdvice::recommendedSize, advice -> advice.sizing().presentSize())
                .containsExactly(14, 1);
        given.at += 25 * 3600 * Given.SECOND;
        given.observedSeconds = 25 * 3600;
        assertThat(advise(night).recommendedSize()).isEqualTo(2);
    }

    @Test
    void fallsBackToLittlesLawWhenReplayDisagreesWithWhatWasSeen() {
        given.now("A", 400, 25, 0).waitingShare = 1;
        given.attemptsPerBorrow = 1.2;
        SizeAdvice advice = advise(Traces.paced(2000, 480, 0.025, 0, false));
        assertThat(advice.sizing().method()).isEqualTo(Sizing.Method.LITTLES_LAW);
        assertThat(advice.recommendedSize()).isEqualTo(19);
        assertThat(advice.sizing().advice()).contains("disagrees");
    }

    @ParameterizedTest
    @CsvSource({"12, 12", "6, 6", "50, 14"})
    void neverGrowsPastTheBudget(int fits, int recommended) {
        given.largestThatFits = fits;
        assertThat(advise(busy).recommendedSize()).isEqualTo(recommended);
    }

    @Test
    void whereHoldTimeIsTheCauseItSaysToShortenHolds() {
        given.now("A", 320, 5, 20).waitingShare = 1;
        given.attemptsPerBorrow = 1.2;
        SizeAdvice advice = advise(busy);
        assertThat(advice.sizing().shortenHoldsToMillis()).isEqualTo(5);
        assertThat(advice.recommendedSize()).isEqualTo(10);
        assertThat(advice.sizing().fix()).isNull();
    }

    @Test
    void anOverloadGetsNoLargerPoolBeforeItsCauseIsKnown() {
        assertThat(advise(Traces.paced(2000, 480, 0.025, 0, false)).recommendedSize())
                .isEqualTo(10);
    }

    @Test
    void theFirstMomentsOfTrafficAreNoReasonToGrow() {
        assertThat(advise(Traces.paced(48, 360, 0.025, 0, false)).recommendedSize())
                .isEqualTo(10);
    }

    @Test
    void holdsThatGrowWithConcurrencyGetNoLargerPool() {
        SizeAdvice advice = advise(Traces.poisson(20_000, 400, 0.005, 10, 0.4));
        assertThat(advice.sizing().presentSize()).isGreaterThan(10);
        assertThat(advice.recommendedSize()).isLessThanOrEqualTo(10);
        assertThat(advice.sizing().advice()).contains("grow with concurrency");
    }

    @Test
    void aShortPastIsNoReasonToShrinkAndIsToldAsItIs() {
        given.observedSeconds = 300;
        advise(Traces.poisson(2000, 100, 0.025, 10, 0));
        SizeAdvice advice = advise(Traces.paced(1000, 10, 0.025, 0, false));

        assertThat(advice.recommendedSize()).isEqualTo(10);
        assertThat(advice.sizing().fix()).isNull();
        assertThat(advice.sizing().advice()).contains("peak of the last 5 min", "until a whole day");
    }

    @Test
    void anIncidentOfAnotherCauseKeepsTheCalmSize() {
        given.observedSeconds = 86_400;
        int calm = advise(Traces.poisson(2000, 60, 0.025, 10, 0)).recommendedSize();
        given.now("A", 20, 1, 499).waiting = 60;
        given.waitingShare = 1;

        assertThat(given.verdict().cause().id()).isEqualTo("work-while-holding");
        assertThat(advise(Traces.paced(2000, 20, 0.5, 0, false)).recommendedSize())
                .isEqualTo(calm)
                .isBetween(3, 9);
    }

    @Test
    void burstsOnAQuietPoolAreCovered() {
        given.observedSeconds = 86_400;
        float[] holds = new float[80];
        Arrays.fill(holds, 0.02f);
        double[] arrivals = IntStream.range(0, 80)
                .mapToDouble(i -> 5 * (i / 8) + 1e-4 * (i % 8))
                .toArray();

        assertThat(advise(new Trace(arrivals, new float[80], holds, new boolean[80], 1, 0))
                        .recommendedSize())
                .isEqualTo(8);
    }

    @Test
    void oneSentenceRelatesTheNeedToTheBudget() {
        given.largestThatFits = 6;
        SizeAdvice advice = advise(Traces.poisson(2000, 60, 0.025, 10, 0));

        assertThat(advice.recommendedSize()).isEqualTo(6);
        assertThat(advice.sizing().advice())
                .matches(".* needs [345] connections .*, and the budget allows 6; cut the pool to 6.");
    }
}
