package io.github.poolguard.internal.protection;

import io.github.poolguard.internal.snapshot.Gauges;

/**
 * What a pool has to share out.
 *
 * @param connections at least 1
 * @param permits one more while the pool cannot fill, since Hikari tries again only for a borrower that waits in it
 */
record Capacity(int connections, int permits) {

    /** For a pool of which so many connections are with borrowers that have no permit. */
    static Capacity of(Gauges gauges, boolean slowToFill, int withoutPermit) {
        boolean unfilled = gauges.started()
                && gauges.total() < gauges.maximum()
                && (slowToFill || gauges.supply().failure() != 0);
        int there = (unfilled ? gauges.total() : gauges.maximum()) - withoutPermit;
        return new Capacity(Math.max(1, there), Math.max(1, there + (unfilled ? 1 : 0)));
    }
}
