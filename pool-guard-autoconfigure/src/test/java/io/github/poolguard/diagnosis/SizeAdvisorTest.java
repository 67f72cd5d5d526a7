package io.github.poolguard.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Sizing;
import io.github.poolguard.sizing.Trace;
import io.github.poolguard.sizing.Traces;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeAdvisorTest {

    private final SizeAdvisor advisor = new SizeAdvisor(0.05);
    private final Given given = new Given().calm();
    private final Trace busy = Traces.poisson(20_000, 320, 0.025, 10, 0);

    private SizeAdvisor.Advice advise(Trace trace) {
        return advisor.advise(given.facts(), given.verdict().cause(), trace, true, "noon");
    }

    @Test
    void replaysTheTrafficAndRemembersThePeakForADay() {
        SizeAdvisor.Advice peak = advise(busy);
        assertThat(peak.recommendedSize()).isEqualTo(14);
        assertThat(peak.sizing().method()).isEqualTo(Sizing.Method.REPLAY);
        assertThat(peak.sizing().fix()).endsWith("\nspring.datasource.hikari.maximum-pool-size=14");
        Trace night = Traces.paced(1000, 10, 0.025, 0, false);
        assertThat(advise(night))
                .extracting(
                        SizeAdvisor.Advice::recommendedSize,
                        advice -> advice.sizing().presentSize())
                .containsExactly(14, 1);
        given.at += 25 * 3600 * Given.SECOND;
        assertThat(advise(night).recommendedSize()).isEqualTo(1);
    }

    @Test
    void fallsBackToLittlesLawWhenReplayDisagreesWithWhatWasSeen() {
        given.now("A", 400, 25, 0).waitingShare = 1;
        given.attemptsPerBorrow = 1.2;
        SizeAdvisor.Advice advice = advise(Traces.paced(2000, 480, 0.025, 0, false));
        assertThat(advice.sizing().method()).isEqualTo(Sizing.Method.LITTLES_LAW);
        assertThat(advice.recommendedSize()).isEqualTo(19);
        assertThat(advice.sizing().advice()).contains("disagrees");
    }

    @ParameterizedTest
    @CsvSource({"12, 12", "6, 10", "50, 14"})
    void neverGrowsPastTheBudget(int fits, int recommended) {
        given.largestThatFits = fits;
        assertThat(advise(busy).recommendedSize()).isEqualTo(recommended);
    }

    @Test
    void whereHoldTimeIsTheCauseItSaysToShortenHolds() {
        given.now("A", 320, 5, 20).waitingShare = 1;
        given.attemptsPerBorrow = 1.2;
        SizeAdvisor.Advice advice = advise(busy);
        assertThat(advice.sizing().shortenHoldsToMillis()).isEqualTo(5);
        assertThat(advice.recommendedSize()).isEqualTo(5);
        assertThat(advice.sizing().fix()).isNull();
    }

    @Test
    void anOverloadGetsNoLargerPoolBeforeItsCauseIsKnown() {
        assertThat(advise(Traces.paced(2000, 480, 0.025, 0, false)).recommendedSize())
                .isEqualTo(10);
    }

    @Test
    void holdsThatGrowWithConcurrencyGetNoLargerPool() {
        SizeAdvisor.Advice advice = advise(Traces.poisson(20_000, 400, 0.005, 10, 0.4));
        assertThat(advice.sizing().presentSize()).isGreaterThan(10);
        assertThat(advice.recommendedSize()).isLessThanOrEqualTo(10);
        assertThat(advice.sizing().advice()).contains("grow with concurrency");
    }
}
