package io.github.poolguard.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.diagnosis.RiskAssessor;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Runs a simulated pool of 10 with Poisson arrivals and 25 ms holds, second by second. */
class TrendTest {

    private static final int SIZE = 10;
    private static final double HOLD = 0.025;

    private record Run(int firstWarning, int firstTimeout) {}

    private static Run run(long seed, int seconds, DoubleUnaryOperator utilization) {
        SplittableRandom random = new SplittableRandom(seed);
        Trend trend = new Trend();
        TimeHeap freeAt = new TimeHeap();
        IntStream.range(0, SIZE).forEach(i -> freeAt.add(0));
        int warning = -1;
        double arrival = 0;
        for (int second = 1; second <= seconds; second++) {
            double held = 0;
            for (;
                    arrival < second;
                    arrival += random.nextExponential() * HOLD / (SIZE * utilization.applyAsDouble(second))) {
                double start = Math.max(arrival, freeAt.earliest());
                if (start - arrival > 2) {
                    return new Run(warning, second);
                }
                double hold = HOLD * random.nextExponential();
                freeAt.removeEarliest();
                freeAt.add(start + hold);
                held += hold;
            }
            trend.add(1, Math.min(1, held / SIZE));
            Double forecast = trend.secondsToSaturation();
            warning = warning < 0 && forecast != null && forecast <= RiskAssessor.TREND_HORIZON ? second : warning;
        }
        return new Run(warning, -1);
    }

    @Test
    void warnsTwoMinutesBeforeTheFirstTimeoutOnARamp() {
        assertThat(LongStream.range(0, 20).mapToObj(seed -> run(seed, 900, second -> 0.2 + 0.12 * second / 60)))
                .allSatisfy(run -> {
                    assertThat(run.firstWarning()).isPositive();
                    assertThat(run.firstTimeout() - run.firstWarning()).isGreaterThanOrEqualTo(120);
                });
    }

    @Test
    void staysQuietForFortyFiveMinutesAtASteadyLoad() {
        assertThat(LongStream.range(0, 5).mapToObj(seed -> run(seed, 45 * 60, second -> 0.65)))
                .containsOnly(new Run(-1, -1));
    }

    @Test
    void aStepToANewLevelIsNoTrend() {
        assertThat(LongStream.range(0, 20).mapToObj(seed -> run(seed, 400, second -> second < 150 ? 0.1 : 0.6)))
                .containsOnly(new Run(-1, -1));
    }
}
