package io.github.poolguard.internal.tracking;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.jdbc.CallRecorder;
import io.github.poolguard.internal.work.Work;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.Connection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One borrow, from the attempt to the return. The borrower writes it without locks and the sampler reads it. One is
 * allocated for each borrow, so every field counts.
 *
 * <p>Times are positive nanoseconds on the tracker's clock; 0 means "not yet". A stopwatch packs its sum and whether it
 * is running into one word, so that the sampler never sees half an update.
 */
public final class Hold implements CallRecorder {

    private static final VarHandle ACQUIRED_AT = field("acquiredAt", long.class);
    private static final VarHandle ENDED_AT = field("endedAt", long.class);
    private static final VarHandle DRIVER = field("driverWatch", long.class);
    private static final VarHandle TRANSACTION = field("transactionWatch", long.class);
    private static final VarHandle END_TOLD = field("endTold", boolean.class);

    final long arrivedAt;
    final Thread thread;

    /** As it was at the borrow: a pooled thread may later be renamed for another task. */
    final String threadName;

    final @Nullable Work work;
    final @Nullable String traceId;
    private final PoolTracker tracker;

    private volatile long acquiredAt;
    private volatile long endedAt;
    private volatile long driverWatch;
    private volatile long transactionWatch;

    @SuppressWarnings("UnusedVariable") // Set through its handle.
    private volatile boolean endTold;

    int statements;
    boolean fetching;

    /** Set by each call that is not timed, and cleared by the sampler. */
    boolean touched;

    private boolean autoCommit;
    boolean inTransaction;
    boolean failed;
    boolean refused;

    /** Whether protection has it waiting, or had when it failed, so that Hikari has not been asked. */
    boolean heldBack;

    Admission.@Nullable Permit permit;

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

    /** Its place in {@link Arrivals}, from 1; or one of that class's marks for a hold that found no room. */
    short position;

    /** The sampler's own. */
    @Nullable
    FollowedHold followed;

    Hold(PoolTracker tracker, long arrivedAt, @Nullable Work work, @Nullable String traceId) {
        this.tracker = tracker;
        this.arrivedAt = arrivedAt;
        this.thread = Thread.currentThread();
        this.threadName = thread.getName();
        this.work = work;
        this.traceId = traceId;
    }

    /** For a hold that is only counted, time stands still unless it lasts until the sampler takes it in. */
    private long now() {
        return position == Arrivals.ONLY_COUNTED ? arrivedAt : tracker.now();
    }

    void acquire(Connection pooled, boolean poolAutoCommit) {
        long now = Math.max(arrivedAt, now());
        connection = pooled;
        autoCommit = poolAutoCommit;
        if (!poolAutoCommit) {
            inTransaction = true;
            TRANSACTION.setRelease(this, started(0, now));
        }
        ACQUIRED_AT.setRelease(this, now);
    }

    @Override
    public void enterStatement(@Nullable String text) {
        if (statements++ == 0) {
            firstSql = text;
        }
        sql = text;
        inTransaction = !autoCommit;
        enterDriver();
    }

    @Override
    public void enterDriver() {
        long now = now();
        TRANSACTION.setRelease(this, stopped(transactionWatch, now));
        DRIVER.setRelease(this, started(driverWatch, now));
    }

    @Override
    public void leaveDriver() {
        long now = now();
        DRIVER.setRelease(this, stopped(driverWatch, now));
        if (inTransaction) {
            TRANSACTION.setRelease(this, started(transactionWatch, now));
        }
    }

    @Override
    public void mayBeInDriver(boolean now) {
        fetching = now;
        touched = true;
    }

    @Override
    public void autoCommitSet(boolean on) {
        autoCommit = on;
        inTransaction = !on;
    }

    @Override
    public void transactionEnded() {
        inTransaction = false;
    }

    @Override
    public void closing() {
        if (inTransaction) {
            // The close rolls it back, and that is part of the hold.
            enterDriver();
        } else {
            // Handing the connection to a waiter can cost this thread the CPU.
            stopClock();
        }
    }

    @Override
    public void closed() {
        end();
    }

    /** Every way in which a hold ends comes here, any number of times and on any thread. */
    void end() {
        stopClock();
        if (END_TOLD.compareAndSet(this, false, true)) {
            tracker.ended(this);
        }
    }

    private void stopClock() {
        if (endedAt == 0) {
            // A statement can be megabytes, and an ended hold may wait a while for the sampler.
            firstSql = null;
            sql = null;
            connection = null;
            ENDED_AT.setRelease(this, Math.max(now(), Math.max(arrivedAt, acquiredAt)));
        }
    }

    /** The pool itself, and not its proxy. */
    public HikariDataSource pool() {
        return tracker.pool;
    }

    public Thread thread() {
        return thread;
    }

    public @Nullable Work work() {
        return work;
    }

    public long arrivedAt() {
        return arrivedAt;
    }

    public boolean hasEnded() {
        return endedAt != 0;
    }

    /** Since its arrival. */
    public long ageNanos() {
        return Math.max(0, tracker.now() - arrivedAt);
    }

    public void heldBack(boolean now) {
        heldBack = now;
    }

    public void permit(Admission.Permit granted) {
        permit = granted;
    }

    /** Exact on its own thread only. */
    public boolean inTransaction() {
        return inTransaction;
    }

    /** Whether it has taken a session's lock or subscribed, and so is there to be kept. */
    public boolean keepsSessionState() {
        return HoldClassifier.keepsSessionState(firstSql) || HoldClassifier.keepsSessionState(sql);
    }

    /** Takes the connection from its holder, and has the pool replace it. */
    public void evict() {
        Connection pooled = connection;
        if (pooled != null) {
            tracker.pool.evictConnection(pooled);
            end();
        }
    }

    boolean is(Work.Kind kind) {
        return work != null && work.kind() == kind;
    }

    /** The class and name of the method that its thread was started for, if it runs a task. */
    Map.@Nullable Entry<String, String> task() {
        return work == null ? null : work.method();
    }

    long acquiredAt() {
        return acquiredAt;
    }

    /** When the connection was returned, or the attempt given up. */
    long endedAt() {
        return endedAt;
    }

    public boolean inDriver() {
        return running(driverWatch) || fetching;
    }

    /** Changes with each timed call into the driver, and with each return from one. */
    public long driverMark() {
        return driverWatch;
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

    private static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(Hold.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
