package io.github.poolguard.internal.protection;

/** Guesses how long a borrower would wait. It errs towards too short, since a wrong refusal costs more than a wrong wait. */
final class WaitEstimate {
    private WaitEstimate() {}

    /**
     * How long the last in a unit's queue would wait, at best.
     *
     * @param rivals the units that take turns at the same connections, this one included
     */
    static long of(Occupancy pool, Unit unit, int rivals) {
        boolean atLimit = pool.isAtLimit(unit);
        long first = Long.MAX_VALUE;
        double returnsPerNano = 0;
        for (Borrower holder : pool.holders) {
            boolean makesRoom = pool.heldBy(unit) == 0
                    ? pool.heldBy(holder.unit) > pool.reserveHeldBy(holder.unit)
                    : holder.unit.equals(unit) || pool.isSlow(holder.unit);
            if (!atLimit || makesRoom) {
                long typical = holder.unit.typicalHold(pool.now);
                // A hold that is overdue is taken to last as long again.
                first = Math.min(first, Math.abs(pool.now - holder.since - typical));
                returnsPerNano += 1.0 / Math.max(1, typical);
            }
        }
        if (returnsPerNano == 0) {
            return 0;
        }
        double betweenTurns = rivals / returnsPerNano;
        double each = pool.heldBy(unit) == 0
                ? betweenTurns
                : Math.min(betweenTurns, (double) unit.typicalHold(pool.now) / pool.heldBy(unit));
        return (long) (first + each * (unit.queue.size() - (atLimit ? 1 : 0)));
    }
}
