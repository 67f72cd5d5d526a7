package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.Waiters;
import io.github.poolguard.internal.snapshot.WorkUsage;

/** Tells whether a pool is merely what paces background work. Waiting is then no incident. Not thread-safe. */
final class Throttle {

    /** A job's holds vary by less than this with its data and the load. */
    private static final double GROWN = 3;

    /** Below this, growth is a busy CPU. */
    private static final double NOTICEABLE_MILLIS = 50;

    private static final int BASELINE_BORROWS = 20;

    private boolean queueGrew;

    boolean applies(PoolSnapshot pool) {
        Pressure pressure = pool.pressure();
        // One report may catch a batch as it is submitted.
        boolean keepsGrowing = queueGrew && pool.latest().queueGrew();
        queueGrew = pool.latest().queueGrew();
        return pool.tracked()
                && !pool.sites().work().isEmpty()
                && pool.sites().work().stream().noneMatch(WorkUsage::servesCallers)
                && pool.waiters().stream().noneMatch(Waiters::servesCallers)
                // Those who go round the proxy could be anybody.
                && (pressure.waiting() == 0 || !pool.waiters().isEmpty())
                && !keepsGrowing
                && !pressure.recentlyFailed()
                && !Pressure.nearTimeout(Math.max(pressure.longestWait(), waitAhead(pool)), pool.gauges())
                && isSound(pool)
                && pool.recent().work().stream().noneMatch(unit -> hasSlowed(unit, pool.baseline()));
    }

    private static double waitAhead(PoolSnapshot pool) {
        double served = pool.recent().perSecond(pool.recent().usage().borrows());
        return served == 0 ? 0 : pool.pressure().waiting() / served;
    }

    /** Long holds stall a queue too, but their connections are being used. */
    private static boolean isSound(PoolSnapshot pool) {
        boolean atAStandstill = pool.pressure().stalledSeconds() >= RiskAssessor.STALL_SECONDS
                && pool.holders().stream().allMatch(hold -> hold.unchangedSeconds() >= RiskAssessor.STALL_SECONDS);
        return !atAStandstill
                && !pool.pressure().slowToFill()
                && !pool.gauges().supply().suspended()
                && pool.leftBehind().isEmpty()
                && pool.holders().stream().allMatch(hold -> hold.awaits() == null)
                && pool.waiters().stream().allMatch(unit -> unit.checking() == 0);
    }

    private static boolean hasSlowed(WorkUsage unit, Period baseline) {
        Usage calm = baseline.usageOf(unit.name());
        Double before = calm.meanHoldMillis();
        Double now = unit.usage().meanHoldMillis();
        return calm.borrows() >= BASELINE_BORROWS
                && before != null
                && now != null
                && now > Math.max(NOTICEABLE_MILLIS, GROWN * before);
    }
}
