package io.github.poolguard.tracking;

import org.jspecify.annotations.Nullable;

/**
 * Books the time that holds have run up since the last tick, finished or not. The pool's total takes every hold. A site
 * takes the start of a hold by its sampling weight, and the rest of a long one in full, which keeps the estimate unbiased
 * without letting one rare sample stand for forty.
 */
final class Bookkeeper {

    private static final long LONG_HOLD = Nanos.seconds(0.5);

    private final Inspector inspector;
    private final Dialect dialect;
    private Slice slice = new Slice();

    Bookkeeper(Inspector inspector, Dialect dialect) {
        this.inspector = inspector;
        this.dialect = dialect;
    }

    Slice slice() {
        return slice;
    }

    Slice cut() {
        Slice finished = slice;
        slice = new Slice();
        return finished;
    }

    /** Books a returned hold that needs no notes, which is nearly every one. */
    void bookWhole(Hold hold) {
        long end = hold.endedAt();
        long held = end - hold.acquiredAt();
        book(slice.total, 1, 1, hold.statements, held, hold.driverNanos(end), hold.transactionNanos(end));
    }

    /** Books holds that were only summed, split as the others of this slice were. */
    void bookOverflow(long borrows, long nanos) {
        Tally total = slice.total;
        double growth = total.held > 0 ? 1 + Nanos.toSeconds(nanos) / total.held : 1;
        total.statements *= growth;
        total.database *= growth;
        total.inTransaction *= growth;
        total.borrows += borrows;
        total.held += Nanos.toSeconds(nanos);
    }

    /** Books a hold up to the given time, which is its end or the present. */
    void book(HoldNotes notes, long until) {
        Hold hold = notes.hold;
        bookNesting(notes, until);
        if (notes.waiting()) {
            return;
        }
        long held = Math.max(0, until - hold.acquiredAt());
        long driver = hold.driverNanos(until);
        long transaction = hold.transactionNanos(until);
        int statements = hold.statements;
        int borrows = notes.counted ? 0 : 1;
        int ran = statements - notes.creditedStatements;
        long more = held - notes.creditedHeld;
        long moreDriver = driver - notes.creditedDriver;
        long moreTransaction = transaction - notes.creditedTransaction;
        book(slice.total, 1, borrows, ran, more, moreDriver, moreTransaction);
        double weight = weight(notes);
        if (weight > 0) {
            book(site(notes), weight, borrows, ran, more, moreDriver, moreTransaction);
        }
        if (!notes.counted || moreDriver != 0 || hold.inDriver()) {
            notes.lastUsedAt = until;
        }
        notes.counted = true;
        notes.creditedHeld = held;
        notes.creditedDriver = driver;
        notes.creditedTransaction = transaction;
        notes.creditedStatements = statements;
    }

    private static void book(
            Tally tally, double weight, int borrows, int statements, long held, long driver, long transaction) {
        double seconds = weight * Nanos.toSeconds(1);
        tally.borrows += weight * borrows;
        tally.statements += weight * statements;
        tally.held += seconds * held;
        tally.database += seconds * driver;
        tally.inTransaction += seconds * transaction;
    }

    private void bookNesting(HoldNotes inner, long until) {
        HoldNotes outer = inner.outer;
        if (outer != null && outer.custody == Custody.WORKING) {
            long elapsed = until - inner.hold.arrivedAt;
            double seconds = Nanos.toSeconds(elapsed - inner.creditedElapsed);
            inner.creditedElapsed = elapsed;
            both(outer, (tally, weight) -> tally.nested += weight * seconds);
        }
    }

    /** Books what an open hold is doing at this instant, as a sample of the whole tick. */
    void sample(HoldNotes notes, long now, double seconds) {
        Hold hold = notes.hold;
        if (hold.fetching) {
            boolean inTransaction = hold.inTransaction;
            both(notes, (tally, weight) -> {
                tally.database += weight * seconds;
                tally.inTransaction -= inTransaction ? weight * seconds : 0;
            });
        }
        if (notes.custody != Custody.WORKING) {
            double idle = Nanos.toSeconds(now - Math.max(notes.excusedUntil, notes.lastUsedAt));
            notes.excusedUntil = now;
            both(
                    notes,
                    notes.custody == Custody.PARKED
                            ? (tally, weight) -> tally.parked += idle
                            : (tally, weight) -> tally.abandoned += idle);
        } else if (notes.path != null && hold.inDriver()) {
            String statement = statement(hold);
            if (statement != null) {
                site(notes).sawStatement(statement, seconds);
            }
        } else if (notes.activity != null && !hold.inDriver()) {
            site(notes).sawActivity(notes.activity, seconds);
        }
    }

    @Nullable
    String statement(Hold hold) {
        return SqlMask.mask(hold.sql, dialect);
    }

    private interface Entry {
        void post(Tally tally, double weight);
    }

    private void both(HoldNotes notes, Entry entry) {
        entry.post(slice.total, 1);
        double weight = weight(notes);
        if (weight > 0) {
            entry.post(site(notes), weight);
        }
    }

    private static double weight(HoldNotes notes) {
        if (notes.creditedHeld >= LONG_HOLD) {
            return 1;
        }
        return notes.hold.stack == null ? 0 : notes.hold.stack.weight;
    }

    private Tally site(HoldNotes notes) {
        inspector.pathOf(notes);
        return slice.site(notes.site());
    }
}
