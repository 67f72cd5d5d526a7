package io.github.poolguard.diagnosis;

import io.github.poolguard.Forecast;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import io.github.poolguard.sizing.Figures;
import io.github.poolguard.sizing.Traffic;
import io.github.poolguard.sizing.Trend;
import io.github.poolguard.tracking.Custody;
import io.github.poolguard.tracking.Gauges;
import io.github.poolguard.tracking.Period;
import io.github.poolguard.tracking.PoolSnapshot;
import io.github.poolguard.tracking.Pressure;
import io.github.poolguard.tracking.Usage;

/** Turns one pool's successive snapshots into its risk. Not thread-safe. */
public final class RiskAssessor {

    /** A trend is an alarm from here, and stays one until it is half as far again. */
    public static final double HORIZON_SECONDS = 120;

    private static final double LEAK_HORIZON_SECONDS = 30;
    private static final int ENOUGH_BORROWS = 20;
    private static final long SHORTFALL_NANOS = 30_000_000_000L;
    private static final double STALL_SECONDS = 3;
    private static final double MOSTLY = 0.5;

    /** Lower than the way in, so that a pool on the edge does not flap. */
    private static final double RELIEVED = 0.2;

    private final double targetUtilization;
    private long sufficedAt;
    private boolean waiting;
    private boolean rising;
    private final Trend trend = new Trend();

    public RiskAssessor(double targetUtilization) {
        this.targetUtilization = targetUtilization;
    }

    /** Whether borrowers are in trouble now. Cheap enough to ask between snapshots. */
    public static boolean urgent(Pressure pressure, Gauges gauges) {
        // With a short timeout, three seconds of evidence would come after the first failure.
        boolean nearTimeout =
                gauges.total() >= gauges.maximum() && pressure.longestWait() * 1000 > 0.4 * gauges.timeoutMillis();
        return pressure.waitingShare() > MOSTLY || nearTimeout || pressure.recentlyFailed();
    }

    public Assessment assess(PoolSnapshot pool) {
        Pressure pressure = pool.pressure();
        LittlesLaw law = pool.window().seconds() == 0
                ? null
                : traffic(pool.window(), pool).littlesLaw(pool.gauges().maximum(), targetUtilization, pool.tracked());
        // The window remembers an overload long after it is over, so the recent past must agree with it.
        boolean tooSmall = law != null
                && law.requiredSize() > pool.capacity()
                && traffic(pool.recent(), pool).demand() > 0.8 * targetUtilization * pool.capacity();
        if (!tooSmall || sufficedAt == 0) {
            sufficedAt = pool.at();
        }
        boolean shortfall = pool.at() - sufficedAt >= SHORTFALL_NANOS && pool.borrows() >= ENOUGH_BORROWS;
        waiting = urgent(pressure, pool.gauges()) || (waiting && pressure.waitingShare() > RELIEVED);
        boolean exhausted =
                pressure.recentlyFailed() || (pressure.waiting() > 0 && pressure.stalledSeconds() >= STALL_SECONDS);
        trend.add(
                pool.latest().seconds(),
                pool.latest().perSecond(pool.latest().usage().held())
                        / pool.gauges().maximum());

        Double byLeak = ConnectionLeak.secondsUntilEmpty(pool);
        Double byTrend = trend.secondsToSaturation();
        rising = byTrend != null && byTrend <= (rising ? 1.5 : 1) * HORIZON_SECONDS;

        Forecast forecast = byLeak != null && (byTrend == null || byLeak <= byTrend)
                ? new Forecast(Figures.round(byLeak), Forecast.Basis.LEAK)
                : byTrend == null ? null : new Forecast(Figures.round(byTrend), Forecast.Basis.TREND);
        Risk risk;
        if (exhausted) {
            risk = Risk.EXHAUSTED;
        } else if (waiting || rising || (byLeak != null && byLeak <= LEAK_HORIZON_SECONDS)) {
            risk = Risk.HIGH;
        } else if (shortfall
                || pressure.cannotFill()
                || !pool.holders(Custody.LEAKED).isEmpty()) {
            risk = Risk.ELEVATED;
        } else {
            risk = pool.borrows() < ENOUGH_BORROWS ? Risk.UNKNOWN : Risk.LOW;
        }
        return new Assessment(
                risk, law, forecast, shortfall, waiting || exhausted, waiting || exhausted || shortfall || rising);
    }

    public static Traffic traffic(Period period, PoolSnapshot pool) {
        Usage usage = period.usage();
        boolean queued = pool.pressure().waitingShare() > MOSTLY;
        // A queue that neither grows nor sheds load is being fed no faster than it is served.
        boolean fedByItsOwnPace = queued && period.attempts() < 1.03 * usage.borrows();
        boolean stalled = queued && pool.pressure().stalledSeconds() >= 1;
        boolean capped = period.cappedSeconds() > 0.05 * period.seconds()
                || (queued && (pool.latest().cappedSeconds() > 0 || !pool.tracked()))
                || fedByItsOwnPace
                || stalled;
        return new Traffic(
                period.seconds(),
                period.attempts(),
                usage.borrows(),
                usage.working(),
                usage.abandoned(),
                usage.parked(),
                capped);
    }
}
