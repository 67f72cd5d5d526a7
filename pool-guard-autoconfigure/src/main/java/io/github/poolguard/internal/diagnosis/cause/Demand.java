package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Waiters;
import java.util.Optional;

/** Holds are ordinary and there are too many: tells a flood by one unit of work from a pool that is too small for all of them. */
final class Demand {

    /** Connections lie idle for a moment between two borrowers. */
    private static final double FULL = 0.9;

    private Demand() {}

    /** Either cause comes to look like the other as its queue grows or levels off, so only a new surge changes the answer. */
    static Optional<Finding> find(PoolFacts c, Optional<FindingKind> earlier) {
        Optional<Waiters> suspect = BorrowFlood.suspect(c);
        if (earlier.equals(Optional.of(FindingKind.BORROW_FLOOD))) {
            return suspect.flatMap(unit -> BorrowFlood.find(c, unit));
        }
        boolean wasTooSmall = earlier.equals(Optional.of(FindingKind.POOL_TOO_SMALL)) && staysFull(c);
        return suspect.filter(unit -> wasTooSmall ? BorrowFlood.hasSurged(c, unit) : BorrowFlood.floods(c, unit))
                .flatMap(unit -> BorrowFlood.find(c, unit))
                .or(() -> !wasTooSmall && mayBeABatch(c, suspect) ? Optional.empty() : PoolTooSmall.find(c));
    }

    /** A pool that is too small does. One that has room between its queues is asked in bursts. */
    private static boolean staysFull(PoolFacts c) {
        return c.connections(c.recent().usage().held()) >= FULL * c.size();
    }

    /** Whether a job does most of the work, and has not shown yet that it keeps coming. */
    private static boolean mayBeABatch(PoolFacts c, Optional<Waiters> suspect) {
        boolean byAJob = c.recent().work().stream()
                .anyMatch(unit -> !unit.servesCallers() && BorrowFlood.doesMostOfTheWork(c, unit.name()));
        // Most of its queue arrived within one second, or was long and has left only those whom it held up.
        boolean atOnce = suspect.map(
                        unit -> unit.count() < 2 * c.pool().pressure().fastestGrowth())
                .orElseGet(() -> BorrowFlood.isLongQueue(c, c.recent().peakWaiting()));
        return byAJob && (atOnce || !staysFull(c));
    }
}
