package io.github.poolguard.internal.protection;

import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Who holds a pool's connections at one instant, and how far the reserve limits each unit. */
final class Occupancy {

    /** A thread that is merely waiting for a CPU has had one by then. */
    private static final long OVERDUE = Nanos.seconds(0.1);

    /** One unit's holds, but for those that it has outlived. */
    private static final class Holds {
        private int all;
        private int slow;

        /** Those that are far longer than is typical of the unit, or left behind. */
        private int overdue;
    }

    private static final Holds NONE = new Holds();

    final List<Borrower> holders;
    private final Units units;
    private final Capacity capacity;
    final long now;
    private final Map<Unit, Holds> byUnit = new HashMap<>();

    /** The part of the reserve that is in the hands of those whom it is for. */
    private int reserveInUse;

    private double slowedBusy;

    /** The holds that are slow or overdue. */
    private final List<Borrower> hanging = new ArrayList<>();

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
                boolean overdue = holder.isLeftBehind()
                        || now - holder.since > Math.max(OVERDUE, 2 * holder.unit.typicalHold(now));
                holds.overdue += overdue ? 1 : 0;
                if (overdue || isSlow(holder)) {
                    hanging.add(holder);
                }
            }
        }
        for (Unit unit : byUnit.keySet()) {
            reserveInUse += reserveHeldBy(unit);
            slowedBusy += isSlow(unit) ? unit.quickBusy : 0;
        }
    }

    boolean counts(Borrower holder) {
        return !holder.unit.hasOutlived(holder.since, now);
    }

    boolean isSlow(Borrower holder) {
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

    int reserveHeldBy(Unit unit) {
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
        int held = heldBy(unit);
        return (hasUsedItsShare(unit) && (isSlow(unit) || (held > 0 && !unit.mayAddTo(held, now)))) || mayHangToo(unit);
    }

    /** When several units hang they share a cause, such as a locked table. The last connection is then for those that have shown that they do not. */
    private boolean mayHangToo(Unit unit) {
        if (capacity.connections() - holders.size() > 1
                || hanging.stream().allMatch(holder -> holder.unit.equals(hanging.getFirst().unit))) {
            return false;
        }
        long troubleSince = hanging.stream()
                .mapToLong(holder -> holder.since)
                .sorted()
                .skip(hanging.size() / 2)
                .findFirst()
                .orElseThrow();
        long inDoubt = holders.stream()
                .filter(holder -> isSlow(holder) || !holder.unit.wasWellAt(troubleSince))
                .count();
        return capacity.connections() - inDoubt <= 1
                && !unit.wasWellAt(troubleSince)
                && units.anyWasWellAt(troubleSince);
    }

    /** Whether a further connection would come out of the reserve. */
    boolean hasUsedItsShare(Unit unit) {
        int taken = holders.size() - reserveInUse + reserveHeldBy(unit);
        // Young holds pass for quick ones, so routes that begin to hang together would fill the reserve for each other.
        return taken >= limit(unit)
                || (heldBy(unit) > 0
                        && capacity.connections() - holders.size() <= units.leastReserve(unit, capacity.connections()));
    }
}
