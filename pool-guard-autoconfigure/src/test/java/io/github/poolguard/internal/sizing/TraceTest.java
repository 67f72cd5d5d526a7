package io.github.poolguard.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.poolguard.Headroom;
import io.github.poolguard.Plan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {

    @Test
    void erlangCMatchesTheTextbook() {
        // Two servers at a demand of one: a third of arrivals wait, for one mean hold each.
        assertThat(ErlangC.waiting(2, 1, 1000))
                .extracting(Plan.Waiting::chance, Plan.Waiting::meanMillis)
                .containsExactly(0.333, 333_333.333);
        assertThat(ErlangC.waiting(10, 10, 1).overloaded()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {13, 16, 20})
    void replayOfPoissonTrafficAgreesWithErlangC(int size) {
        Trace trace = Traces.poisson(100_000, 400, 0.025, 16, 0);
        assertThat(trace.waiting(size, 1, 30).chance())
                .isCloseTo(ErlangC.waiting(size, 10, 0.025).chance(), within(0.02));
        assertThat(trace.smallestSize(0.05, 1)).isEqualTo(ErlangC.smallestSize(10, 0.025, 0.05));
    }

    @Test
    void pacedTrafficNeedsNoSlackButPermanentHoldersAndNestingDo() {
        assertThat(Traces.paced(2000, 400, 0.0249, 0, false).smallestSize(0.05, 1))
                .isEqualTo(10);
        assertThat(Traces.paced(2000, 400, 0.0249, 2, false).smallestSize(0.05, 1))
                .isEqualTo(12);
        assertThat(Traces.paced(2000, 400, 0.0249, 0, true).smallestSize(0.05, 1))
                .isEqualTo(21);
    }

    @Test
    void headroomIsWhereTheTargetIsJustMet() {
        Trace trace = Traces.poisson(20_000, 200, 0.025, 16, 0);
        Headroom headroom = trace.headroom(16, 0.05);
        assertThat(trace.chanceOfWaiting(16, headroom.loadFactor(), 1, 30)).isBetween(0.04, 0.0505);
        assertThat(trace.chanceOfWaiting(16, 1, headroom.holdFactor(), 30)).isBetween(0.04, 0.0505);
    }

    @Test
    void noticesHoldsThatGrowWithConcurrency() {
        assertThat(Traces.poisson(20_000, 400, 0.025, 12, 0).observe(12).uncrowdedHold())
                .isNull();
        assertThat(Traces.poisson(20_000, 400, 0.005, 12, 0.4).observe(12).uncrowdedHold())
                .isLessThan(0.015);
    }
}
