package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Forecast;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.sizing.Traffic;
import io.github.poolguard.internal.sizing.Trend;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Figures;
import io.github.poolguard.internal.support.Nanos;
import org.jspecify.annotations.Nullable;

/** Turns one pool's successive snapshots into its load and its risk. Not thread-safe. */
public final class RiskAssessor {

    /** A trend can see no further ahead than it has looked back. */
    public static final double TREND_HORIZON = 120;

    /** An alarm lasts until the forecast is this much further off, so that it does not flap. */
    private static final double TREND_RELIEVED = 1.5;

    /** A slower leak leaves time to act, and is a warning. */
    private static final double LEAK_HORIZON = 30;

    /** With fewer, a calm pool may only be an unused one. */
    private static final int ENOUGH_BORROWS = 20;

    /** A shorter excess over the target is a burst, which is what the target leaves room for. */
    private static final long LASTING_EXCESS = Nanos.seconds(30);

    /** The last seconds are a small sample, so they need only come this close to the target. */
    private static final double NEARLY = 0.8;

    /** With waiters and no return for this long, the pool is as good as empty. */
    static final double STALL_SECONDS = 3;

    private final double targetUtilization;
    private final Trend trend = new Trend();
    private final Throttle throttle = new Throttle();
    private long sufficedAt;
    private boolean queueing;
    private boolean rising;

    public RiskAssessor(double targetUtilization) {
        this.targetUtilization = targetUtilization;
    }

    public Assessment assess(PoolSnapshot pool) {
        Pressure pressure = pool.pressure();
        int size = pool.gauges().maximum();
        LittlesLaw law = pool.window().seconds() == 0
                ? null
                : Traffic.of(pool.window(), pool).littlesLaw(size, targetUtilization, pool.tracked());
        trend.add(
                pool.latest().seconds(),
                pool.latest().perSecond(pool.latest().usage().held()) / size);
        Double byLeak =
                LeakForecast.of(pool).map(LeakForecast::secondsUntilEmpty).orElse(null);
        Double byTrend = trend.secondsToSaturation();
        rising = byTrend != null && byTrend <= (rising ? TREND_RELIEVED : 1) * TREND_HORIZON;
        Forecast forecast = byLeak != null && (byTrend == null || byLeak <= byTrend)
                ? new Forecast(Figures.round(byLeak), Forecast.Basis.LEAK)
                : byTrend == null ? null : new Forecast(Figures.round(byTrend), Forecast.Basis.TREND);

        // An incident that has begun goes on until the waiting ends.
        boolean paced = throttle.applies(pool) && !queueing;
        rising &= !paced;
        boolean exhausted = !paced
                && (pressure.recentlyFailed()
                        || (pressure.waiting() > 0 && pressure.stalledSeconds() >= STALL_SECONDS));
        LoadLevel load = load(pool, law, exhausted, paced);
        Risk risk;
        if (exhausted) {
            risk = Risk.EXHAUSTED;
        } else if (load == LoadLevel.QUEUEING || rising || (byLeak != null && byLeak <= LEAK_HORIZON)) {
            risk = Risk.HIGH;
        } else if (load == LoadLevel.SHORT
                || pressure.cannotFill()
                || !pool.stuck().isEmpty()
                || !pool.holders(HoldState.LEAKED).isEmpty()) {
            risk = Risk.ELEVATED;
        } else {
            risk = pool.borrows() < ENOUGH_BORROWS ? Risk.UNKNOWN : Risk.LOW;
        }
        return new Assessment(risk, load, paced && load != LoadLevel.CALM, law, paced ? null : forecast);
    }

    private LoadLevel load(PoolSnapshot pool, @Nullable LittlesLaw law, boolean exhausted, boolean paced) {
        // The window remembers an overload long after it is over, so the recent past must agree with it.
        boolean tooSmall = !paced
                && law != null
                && (pool.capacity() > 0 || pool.recent().attempts() > 0)
                && law.requiredSize() > pool.capacity()
                && Traffic.of(pool.recent(), pool).demand() > NEARLY * targetUtilization * pool.capacity();
        if (!tooSmall || sufficedAt == 0) {
            sufficedAt = pool.at();
        }
        LoadLevel byWaiting = pool.pressure().level(pool.gauges());
        if (paced && byWaiting != LoadLevel.CALM) {
            byWaiting = LoadLevel.BUSY;
        }
        // The way out is a level lower than the way in, so that a pool on the edge does not flap.
        queueing = exhausted || byWaiting.atLeast(queueing ? LoadLevel.WAITING : LoadLevel.QUEUEING);
        if (queueing) {
            return LoadLevel.QUEUEING;
        }
        if (rising || (pool.at() - sufficedAt >= LASTING_EXCESS && pool.borrows() >= ENOUGH_BORROWS)) {
            return LoadLevel.SHORT;
        }
        double working = pool.recent().perSecond(pool.recent().usage().working());
        return byWaiting.max(working > targetUtilization * pool.gauges().maximum() ? LoadLevel.BUSY : LoadLevel.CALM);
    }
}
