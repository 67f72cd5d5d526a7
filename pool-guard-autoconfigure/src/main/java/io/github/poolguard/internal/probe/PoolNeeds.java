package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;
import org.jspecify.annotations.Nullable;

/** What the pools of one probe want from their server now. The sampler writes it, and the probe's thread reads it. */
final class PoolNeeds {

    /** A few ticks, after which a need that has not been seen again is over. */
    private static final long MEMORY = Nanos.seconds(0.3);

    /** Hikari opens at most 33 connections a second, so it gets to no more than these during one reading. */
    private static final int LAST_SLOTS = 10;

    private record Refused(Refusal refusal, long at) {}

    private volatile long openingAt = -MEMORY;
    private volatile @Nullable Refused refused;

    /** Called for each pool on each tick. */
    void observe(HikariDataSource pool, Gauges gauges, Pressure pressure, long now) {
        boolean borrowerWaits = pressure.waitingInHikari() > 0 && gauges.total() < gauges.maximum();
        int unfilled = gauges.minimum() - gauges.total();
        if (!gauges.started() || (!borrowerWaits && unfilled <= 0)) {
            return;
        }
        Refusal refusal = HikariPools.latestRefusal(pool);
        if (refusal != null) {
            refused = new Refused(refusal, now);
        } else if (!pressure.cannotFill() && (borrowerWaits || unfilled <= LAST_SLOTS)) {
            openingAt = now;
        }
    }

    /** Whether a pool is about to take a slot. */
    boolean opening(long now) {
        return now - openingAt < MEMORY;
    }

    /** Why a pool that wants a connection is not getting one. */
    @Nullable
    Refusal refusal(long now) {
        Refused last = refused;
        return last != null && now - last.at() < MEMORY ? last.refusal() : null;
    }
}
