package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.support.Nanos;
import org.junit.jupiter.api.Test;

class JvmGaugeTest {
    private final JvmGauge gauge = new JvmGauge();
    private long now = Nanos.seconds(100);

    private void wakes(int times, double lateSeconds) {
        for (int i = 0; i < times; i++) {
            now += Nanos.seconds(0.1 + lateSeconds);
            gauge.woke(now, Nanos.seconds(lateSeconds));
        }
    }

    @Test
    void theCalmBeforeAQueueDoesNotHideAShortageOfCpu() {
        wakes(30, 0);
        wakes(12, 0.025);

        assertThat(gauge.read(now, 0.5).shortOfCpu()).isTrue();
    }

    @Test
    void oneLateWakeIsNoShortage() {
        wakes(30, 0);
        wakes(1, 0.05);

        assertThat(gauge.read(now, 0).shortOfCpu()).isFalse();
        assertThat(gauge.read(now, 1).shortOfCpu()).isFalse();
    }
}
