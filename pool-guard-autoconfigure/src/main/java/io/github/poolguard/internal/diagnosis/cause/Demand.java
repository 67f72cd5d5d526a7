package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Waiters;
import java.util.Optional;

/** Holds are ordinary and there are too many: tells a flood by one unit of work from a pool that is too small for all of them. */
final class Demand {

    private Demand() {}

    /** Either cause comes to look like the other as its queue grows or levels off, so only a new surge changes the answer. */
    static Optional<Finding> find(PoolFacts c, Optional<FindingKind> earlier) {
        Optional<Waiters> suspect = BorrowFlood.suspect(c);
        if (earlier.equals(Optional.of(FindingKind.BORROW_FLOOD))) {
            return suspect.flatMap(unit -> BorrowFlood.find(c, unit));
        }
        boolean wasTooSmall = earlier.equals(Optional.of(FindingKind.POOL_TOO_SMALL));
        return suspect.filter(unit -> wasTooSmall ? BorrowFlood.hasSurged(c, unit) : BorrowFlood.floods(c, unit))
                .flatMap(unit -> BorrowFlood.find(c, unit))
                .or(() -> !wasTooSmall
                                && suspect.filter(unit -> mayBeOneBatch(c, unit))
                                        .isPresent()
                        ? Optional.empty()
                        : PoolTooSmall.find(c));
    }

    /** Whether most of a job's queue arrived within one second, so that nothing shows yet that more will come. */
    private static boolean mayBeOneBatch(PoolFacts c, Waiters unit) {
        return !unit.servesCallers() && unit.count() < 2 * c.pool().pressure().fastestGrowth();
    }
}
