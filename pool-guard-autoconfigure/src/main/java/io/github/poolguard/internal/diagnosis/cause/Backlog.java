package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;

/** Remembers whether the present queue was left by a hold-up, so that those who stand in it are not taken for demand. Not thread-safe. */
final class Backlog {

    /** With waiters and no return for this long, something has held the pool up. */
    static final double STALL_SECONDS = 1.5;

    /** By then the span that is diagnosed from lies wholly after the hold-up. */
    private static final long CLEAR = Nanos.seconds(Pressure.SPAN_SECONDS + 1.5);

    /** Callers also queue out of sight, in the web server, so the pool's own queue may stand still while they drain. */
    private static final long LEAST_TO_DRAIN = Nanos.seconds(10);

    /** A pool at its target utilisation works off a hold-up in about twice its length. */
    private static final int DRAIN_PER_HOLD_UP = 3;

    private long since;
    private long until;

    void observe(PoolFacts c, boolean otherCause) {
        Pressure pressure = c.pool().pressure();
        if (!c.isQueueing()) {
            since = 0;
        } else if (otherCause || pressure.stalledSeconds() >= STALL_SECONDS || pressure.slowToFill()) {
            since = since == 0 ? c.pool().at() : since;
            until = c.pool().at();
        }
    }

    /** It does not once it has grown all by itself, or has had its time. */
    boolean explainsQueue(PoolFacts c) {
        long after = c.pool().at() - until;
        return since != 0
                && !(after >= CLEAR && c.recent().queueGrew())
                && after < Math.max(LEAST_TO_DRAIN, DRAIN_PER_HOLD_UP * (until - since));
    }
}
