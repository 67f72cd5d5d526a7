package io.github.poolguard.internal.protection;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Who holds a pool's connections at one instant, and what follows for those who want one. */
final class Occupancy {

    /** A thread that has more than this is leaking in a loop, not nesting. */
    static final int DEEPEST = 3;

    /** One unit's holds, but for those that it has outlived. */
    private static final class Holds {
        private int all;
        private int slow;

        /** Those that are far longer than is typical of the unit, or left behind. */
        private int overdue;
    }

    private static final Holds NONE = new Holds();

    private final List<Borrower> holders;
    private final Units units;
    private final Capacity capacity;
    private final long now;
    private final Map<Unit, Holds> byUnit = new HashMap<>();

    /** The part of the reserve that is in the hands of those whom it is for. */
    private int reserveInUse;

    private double slowedBusy;

    Occupancy(List<Borrower> holders, Units units, Capacity capacity, long now) {
        this.holders = holders;
        this.units = units;
        this.capacity = capacity;
        this.now = now;
        for (Borrower holder : holders) {
            if (counts(holder)) {
                Holds holds = byUnit.computeIfAbsent(holder.unit, _ -> new Holds());
                holds.all++;
                holds.slow += isSlow(holder) ? 1 : 0;
                holds.overdue += holder.isLeftBehind() || now - holder.since > 2 * holder.unit.typicalHold(now) ? 1 : 0;
            }
        }
        for (Unit unit : byUnit.keySet()) {
            reserveInUse += reserveHeldBy(unit);
            slowedBusy += isSlow(unit) ? unit.quickBusy : 0;
        }
    }

    private boolean counts(Borrower holder) {
        return !holder.unit.hasOutlived(holder.since, now);
    }

    private boolean isSlow(Borrower holder) {
        return now - holder.since >= Unit.SLOW || holder.isLeftBehind();
    }

    /** By half of its holds, since any busy route has a slow one now and then. */
    boolean isSlow(Unit unit) {
        Holds holds = byUnit.getOrDefault(unit, NONE);
        return (holds.slow > 0 && 2 * holds.slow >= holds.all) || unit.typicalHold(now) >= Unit.SLOW;
    }

    int heldBy(Unit unit) {
        return byUnit.getOrDefault(unit, NONE).all;
    }

    int free() {
        return capacity.permits() - holders.size();
    }

    private int reserveHeldBy(Unit unit) {
        return isSlow(unit) ? 0 : Math.min(heldBy(unit), Units.needed(unit.quickBusy));
    }

    /** The most that this unit may hold, together with all that others hold beyond their part of the reserve. */
    int limit(Unit unit) {
        int size = capacity.connections();
        Holds holds = byUnit.get(unit);
        if (holds == null) {
            return size - units.reserveFromFirstBorrow(unit, slowedBusy, size);
        }
        double discount = slowedBusy - (isSlow(unit) ? unit.quickBusy : 0);
        if (unit.typicalHold(now) >= Unit.SLOW && holds.overdue == 0) {
            // What it takes comes back, and then goes to quick waiters first.
            return size - units.tightReserve(unit, discount, size);
        }
        return size - units.reserve(unit, discount - (holds.slow == holds.all ? units.lull() : 0), size);
    }

    /** Whether the reserve keeps it from a further connection, even if one is free. */
    boolean isAtLimit(Unit unit) {
        return hasUsedItsShare(unit) && (isSlow(unit) || heldBy(unit) >= unit.allowance(now));
    }

    /** Whether a further connection would come out of the reserve. */
    boolean hasUsedItsShare(Unit unit) {
        int taken = holders.size() - reserveInUse + reserveHeldBy(unit);
        return taken >= limit(unit);
    }

    /** For a borrower that holds no connection yet. */
    boolean admits(Borrower first) {
        return free() > 0 && !isAtLimit(first.unit) && couldFinish(first);
    }

    /** A unit at its limit still gets one inner connection at a time, or it could never give its outer ones back. */
    boolean admitsNested(Borrower inner, Set<Object> waitingOwners) {
        Predicate<Borrower> underWay = holder -> holder.unit.equals(inner.unit)
                && holder.depth > 0
                && counts(holder)
                && !waitingOwners.contains(holder.owner);
        return free() > 0
                && (!isAtLimit(inner.unit)
                        || (inner.depth <= DEEPEST && holders.stream().noneMatch(underWay)))
                && (couldFinish(inner) || holders.stream().allMatch(holder -> waitingOwners.contains(holder.owner)));
    }

    /** Whether the further connections that it may need would be free, or come back by themselves. */
    private boolean couldFinish(Borrower borrower) {
        int lacking = stillNeeded(borrower) - (free() - 1);
        if (lacking <= 0) {
            return true;
        }
        int comingBack = 0;
        boolean othersNest = false;
        for (Borrower holder : holders) {
            if (stillNeeded(holder) > 0) {
                othersNest |= !holder.owner.equals(borrower.owner) && counts(holder) && !holder.isLeftBehind();
            } else if (holder.depth > 0 || !isSlow(holder)) {
                comingBack += holder.depth + 1;
            }
        }
        return !othersNest || comingBack >= lacking;
    }

    private int stillNeeded(Borrower borrower) {
        return borrower.unit.innerBorrows(now) - borrower.depth;
    }

    /**
     * How long the last in a unit's queue would wait, at best.
     *
     * @param rivals the units that take turns at the same connections, this one included
     */
    long expectedWait(Unit unit, int rivals) {
        boolean atLimit = isAtLimit(unit);
        long first = Long.MAX_VALUE;
        double returnsPerNano = 0;
        for (Borrower holder : holders) {
            if (!atLimit || holder.unit.equals(unit) || isSlow(holder.unit)) {
                long typical = holder.unit.typicalHold(now);
                // A hold that is overdue is taken to last as long again.
                first = Math.min(first, Math.abs(now - holder.since - typical));
                returnsPerNano += 1.0 / Math.max(1, typical);
            }
        }
        if (returnsPerNano == 0) {
            return 0;
        }
        double betweenTurns = rivals / returnsPerNano;
        double each = heldBy(unit) == 0
                ? betweenTurns
                : Math.min(betweenTurns, (double) unit.typicalHold(now) / heldBy(unit));
        return (long) (first + each * (unit.queue.size() - (atLimit ? 1 : 0)));
    }
}
