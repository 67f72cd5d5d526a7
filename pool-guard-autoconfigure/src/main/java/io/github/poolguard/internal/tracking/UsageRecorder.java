package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.SqlMask;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.support.Nanos;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Records the time that holds have run up since the last tick, finished or not. The pool and each unit of work take every
 * hold. A site takes the start of a hold by its sampling weight, and the rest of a long one in full, which keeps the estimate
 * unbiased without letting one rare sample stand for forty.
 */
final class UsageRecorder {

    /** Holds that last this long are all followed, so from here each stands for itself. */
    private static final long LONG_HOLD = Nanos.seconds(0.5);

    private final ThreadInspector inspector;
    private final DatabaseKind database;
    private Slice slice = new Slice();

    UsageRecorder(ThreadInspector inspector, DatabaseKind database) {
        this.inspector = inspector;
        this.database = database;
    }

    Slice slice() {
        return slice;
    }

    Slice cut() {
        Slice finished = slice;
        slice = new Slice();
        return finished;
    }

    /** Records a returned hold that need not be followed, which is nearly every one. */
    void recordWhole(Hold hold) {
        long end = hold.endedAt();
        long held = end - hold.acquiredAt();
        long driver = hold.driverNanos(end);
        long transaction = hold.transactionNanos(end);
        slice.total.add(1, 1, hold.statements, held, driver, transaction);
        slice.work(inspector.workOf(hold), Slice.ROOM_FOR_SHORT_HOLDS)
                .add(1, 1, hold.statements, held, driver, transaction);
    }

    /** Records a hold up to the given time, which is its end or the present. */
    void record(FollowedHold followed, long until) {
        Hold hold = followed.hold;
        recordNesting(followed, until);
        if (followed.waiting()) {
            return;
        }
        long held = Math.max(0, until - hold.acquiredAt());
        long driver = hold.driverNanos(until);
        long transaction = hold.transactionNanos(until);
        int statements = hold.statements;
        post(
                followed,
                (sum, weight) -> sum.add(
                        weight,
                        followed.counted ? 0 : 1,
                        statements - followed.recordedStatements,
                        held - followed.recordedHeld,
                        driver - followed.recordedDriver,
                        transaction - followed.recordedTransaction));
        if (weight(followed) > 0) {
            site(followed)
                    .sawHold(
                            inspector.workOf(hold),
                            followed.borrow,
                            weight(followed) * Nanos.toSeconds(held - followed.recordedHeld),
                            Nanos.toSeconds(held));
        }
        long mark = hold.driverMark();
        boolean changed = !followed.counted || hold.touched || mark != followed.driverMark;
        if (changed) {
            hold.touched = false;
            followed.driverMark = mark;
            followed.changedAt = until;
        }
        if (changed || hold.inDriver()) {
            followed.longestPause = followed.counted ? Math.max(followed.longestPause, until - followed.lastUsedAt) : 0;
            followed.lastUsedAt = until;
        }
        followed.counted = true;
        followed.recordedHeld = held;
        followed.recordedDriver = driver;
        followed.recordedTransaction = transaction;
        followed.recordedStatements = statements;
    }

    void recordRefusal(Hold hold) {
        slice.work(inspector.workOf(hold), Slice.ROOM_FOR_FOLLOWED_HOLDS).refused++;
    }

    private void recordNesting(FollowedHold inner, long until) {
        FollowedHold outer = inner.outer;
        if (outer != null && outer.state() == HoldState.IN_USE) {
            long elapsed = until - inner.hold.arrivedAt;
            double seconds = Nanos.toSeconds(elapsed - inner.recordedElapsed);
            inner.recordedElapsed = elapsed;
            post(outer, (sum, weight) -> sum.nested += weight * seconds);
        }
    }

    /** Records what an open hold is doing at this instant, as a sample of the whole tick. */
    void sample(FollowedHold followed, long now, double seconds) {
        Hold hold = followed.hold;
        if (hold.fetching) {
            boolean inTransaction = hold.inTransaction;
            post(followed, (sum, weight) -> {
                sum.database += weight * seconds;
                sum.inTransaction -= inTransaction ? weight * seconds : 0;
            });
        }
        if (followed.state() != HoldState.IN_USE) {
            // A subscription that is polled is no demand either.
            boolean kept = followed.state() == HoldState.HELD_ON_PURPOSE;
            long since = kept && followed.recordedIdleUntil != 0 ? now - Nanos.seconds(seconds) : followed.lastUsedAt;
            double idle = Nanos.toSeconds(now - Math.max(followed.recordedIdleUntil, since));
            followed.recordedIdleUntil = now;
            post(followed, kept ? (sum, weight) -> sum.onPurpose += idle : (sum, weight) -> sum.abandoned += idle);
        } else if (hold.inDriver() && (followed.path != null || followed.statementPlace != null)) {
            if (followed.statementPlace != null) {
                site(followed).sawStatementAt(followed.statementPlace, seconds);
            }
            String statement = statement(hold);
            if (statement != null) {
                site(followed).sawStatement(statement, seconds);
            }
        } else if (followed.activity != null && !hold.inDriver()) {
            site(followed).sawActivity(followed.activity, seconds);
        }
    }

    @Nullable
    String statement(Hold hold) {
        return SqlMask.mask(hold.sql, database);
    }

    /** Adds to the pool, the unit of work and the site, each with its weight. */
    private void post(FollowedHold followed, ObjDoubleConsumer<UsageSum> entry) {
        entry.accept(slice.total, 1);
        entry.accept(slice.work(inspector.workOf(followed.hold), Slice.ROOM_FOR_FOLLOWED_HOLDS), 1);
        double weight = weight(followed);
        if (weight > 0) {
            entry.accept(site(followed), weight);
        }
    }

    private static double weight(FollowedHold followed) {
        if (followed.recordedHeld >= LONG_HOLD) {
            return 1;
        }
        return followed.hold.stack == null ? 0 : followed.hold.stack.weight;
    }

    private UsageSum site(FollowedHold followed) {
        inspector.pathOf(followed);
        return slice.site(followed.site());
    }
}
