package io.github.poolguard.internal.protection;

import java.util.Set;
import java.util.function.Predicate;

/** Admits borrowers so that those who take a further connection cannot deadlock. */
record NestingRules(Occupancy pool) {
    /** A thread that has more than this is leaking in a loop, not nesting. */
    static final int DEEPEST = 3;

    /** For a borrower that holds no connection yet. */
    boolean admits(Borrower first) {
        return pool.free() > 0 && !pool.isAtLimit(first.unit) && couldFinish(first);
    }

    /** A unit at its limit still gets one inner connection at a time, or it could never give its outer ones back. */
    boolean admitsNested(Borrower inner, Set<Object> waitingOwners) {
        Predicate<Borrower> underWay = holder -> holder.unit.equals(inner.unit)
                && holder.depth > 0
                && pool.counts(holder)
                && !waitingOwners.contains(holder.owner);
        return pool.free() > 0
                && (!pool.isAtLimit(inner.unit)
                        || (inner.depth <= DEEPEST && pool.holders.stream().noneMatch(underWay)))
                && (couldFinish(inner)
                        || pool.holders.stream().allMatch(holder -> waitingOwners.contains(holder.owner)));
    }

    /** Whether the further connections that it may need would be free, or come back by themselves. */
    private boolean couldFinish(Borrower borrower) {
        int lacking = stillNeeded(borrower) - (pool.free() - 1);
        if (lacking <= 0) {
            return true;
        }
        int comingBack = 0;
        boolean othersNest = false;
        for (Borrower holder : pool.holders) {
            if (stillNeeded(holder) > 0) {
                othersNest |= !holder.owner.equals(borrower.owner) && pool.counts(holder) && !holder.isLeftBehind();
            } else if (holder.depth > 0 || !pool.isSlow(holder)) {
                comingBack += holder.depth + 1;
            }
        }
        return !othersNest || comingBack >= lacking;
    }

    private int stillNeeded(Borrower borrower) {
        return borrower.unit.innerBorrows(pool.now) - borrower.depth;
    }
}
