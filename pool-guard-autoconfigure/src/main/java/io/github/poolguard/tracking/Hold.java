package io.github.poolguard.tracking;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * One borrow, from the attempt to the return. The borrower writes it without locks and the sampler reads it. One is
 * allocated for each borrow, so every field counts.
 *
 * <p>Times are positive nanoseconds on the tracker's clock; 0 means "not yet". A stopwatch packs its sum and whether it
 * is running into one word, so that the sampler never sees half an update.
 */
final class Hold {

    private static final VarHandle ACQUIRED_AT = field("acquiredAt");
    private static final VarHandle ENDED_AT = field("endedAt");
    private static final VarHandle DRIVER = field("driverWatch");
    private static final VarHandle TRANSACTION = field("transactionWatch");

    final long arrivedAt;
    final Thread thread;

    /** As it was at the borrow: a pooled thread may later be renamed for another task. */
    final String threadName;

    final @Nullable Owner owner;

    private volatile long acquiredAt;
    private volatile long endedAt;
    private volatile long driverWatch;
    private volatile long transactionWatch;

    int statements;
    boolean fetching;
    boolean autoCommit;
    boolean inTransaction;
    boolean failed;

    @Nullable
    BorrowStack stack;

    @Nullable
    Connection connection;

    @Nullable
    String firstSql;

    @Nullable
    String sql;

    /** The link in {@link Arrivals}; once drained, the link to the hold that its thread already had. */
    @Nullable
    Hold next;

    /** Its place in {@link Arrivals}, from 1; 0 if there was no room. */
    short position;

    /** The sampler's own. */
    @Nullable
    HoldNotes notes;

    Hold(long arrivedAt, Thread thread, @Nullable Owner owner) {
        this.arrivedAt = arrivedAt;
        this.thread = thread;
        this.threadName = thread.getName();
        this.owner = owner;
    }

    void acquire(long now, Connection pooled, boolean poolAutoCommit) {
        connection = pooled;
        autoCommit = poolAutoCommit;
        if (!poolAutoCommit) {
            inTransaction = true;
            TRANSACTION.setRelease(this, started(0, now));
        }
        ACQUIRED_AT.setRelease(this, now);
    }

    void noteStatement(@Nullable String text) {
        if (statements++ == 0) {
            firstSql = text;
        }
        sql = text;
        inTransaction = !autoCommit;
    }

    void enterDriver(long now) {
        TRANSACTION.setRelease(this, stopped(transactionWatch, now));
        DRIVER.setRelease(this, started(driverWatch, now));
    }

    void leaveDriver(long now) {
        DRIVER.setRelease(this, stopped(driverWatch, now));
        if (inTransaction) {
            TRANSACTION.setRelease(this, started(transactionWatch, now));
        }
    }

    void end(long now) {
        // A statement can be megabytes, and an ended hold may wait a while for the sampler.
        firstSql = null;
        sql = null;
        connection = null;
        ENDED_AT.setRelease(this, now);
    }

    long acquiredAt() {
        return acquiredAt;
    }

    /** When the connection was returned, or the attempt given up. */
    long endedAt() {
        return endedAt;
    }

    boolean inDriver() {
        return running(driverWatch) || fetching;
    }

    long driverNanos(long now) {
        return read(driverWatch, now);
    }

    /** The time outside the driver with a transaction open. */
    long transactionNanos(long now) {
        return read(transactionWatch, now);
    }

    private static boolean running(long watch) {
        return (watch & 1) != 0;
    }

    private static long started(long watch, long now) {
        return running(watch) ? watch : watch - (now << 1) + 1;
    }

    private static long stopped(long watch, long now) {
        return running(watch) ? watch + (now << 1) - 1 : watch;
    }

    private static long read(long watch, long now) {
        return stopped(watch, now) >> 1;
    }

    private static VarHandle field(String name) {
        try {
            return MethodHandles.lookup().findVarHandle(Hold.class, name, long.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
