package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PressureGaugeTest {

    private static final long TICK = Nanos.seconds(0.1);

    private static final Gauges.Supply OPENING = new Gauges.Supply(false, true, 0);

    private final PressureGauge gauge = new PressureGauge();
    private long now = TICK;

    /** Lets three seconds pass in a pool of up to 40. */
    private Pressure observe(int minimum, IntFunction<Integer> totalAtTick, int waiters, double oldestWaitSeconds) {
        gauge.start(now);
        for (int tick = 0; tick < 32; tick++) {
            now += TICK;
            gauge.tick(
                    now,
                    TICK,
                    new Gauges(true, 40, minimum, totalAtTick.apply(tick), 0, waiters, 30_000, OPENING),
                    waiters,
                    0,
                    Nanos.seconds(oldestWaitSeconds));
        }
        return gauge.read(now, null);
    }

    @Test
    void waitsOfMillisecondsAreNoPressureAndLongerOnesAre() {
        assertThat(observe(40, tick -> 40, 3, 0.003).waitingShare()).isZero();
        assertThat(observe(40, tick -> 40, 3, 0.03).waitingShare()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"10, 0.02, false", "3, 0.02, true", "30, 0.15, true"})
    void theOccasionalShortWaitOfABusyPoolIsNoTroubleBrewing(int everyNthTick, double waitSeconds, boolean brewing) {
        for (int tick = 0; tick <= 60; tick++) {
            now += TICK;
            int waiters = tick % everyNthTick == 0 ? 1 : 0;
            gauge.tick(
                    now,
                    TICK,
                    new Gauges(true, 10, 10, 10, 10, waiters, 30_000, OPENING),
                    waiters,
                    0,
                    Nanos.seconds(waiters * waitSeconds));
        }
        assertThat(gauge.read(now, null)
                        .level(new Gauges(true, 10, 10, 10, 10, 1, 30_000, OPENING))
                        .atLeast(LoadLevel.WAITING))
                .isEqualTo(brewing);
    }

    @Test
    void aColdStartIsNoPressureUntilItHasLastedThreeSeconds() {
        Pressure cold = observe(40, tick -> tick + 1, 20, 0.5);
        assertThat(cold.waitingShare()).isEqualTo(0.1);
        assertThat(cold.cannotFill()).isFalse();
    }

    @Test
    void anEmptyPoolIsUnfilledOnlyIfItWantsConnections() {
        assertThat(observe(0, tick -> 0, 0, 0).cannotFill()).isFalse();
        assertThat(observe(5, tick -> 0, 0, 0).cannotFill()).isTrue();
    }

    @Test
    void aSamplerThatIsShortOfCpuStillSeesAStandingQueue() {
        Gauges full = new Gauges(true, 2, 2, 2, 2, 90, 30_000, OPENING);
        long slowTick = Nanos.seconds(2);
        now += slowTick;
        gauge.tick(now, slowTick, full, 90, 0, slowTick);
        assertThat(gauge.read(now, null).level(full).atLeast(LoadLevel.QUEUEING))
                .as("after one pause")
                .isFalse();

        now += slowTick;
        gauge.tick(now, slowTick, full, 90, 0, slowTick);
        assertThat(gauge.read(now, null).level(full)).isEqualTo(LoadLevel.QUEUEING);
    }
}
