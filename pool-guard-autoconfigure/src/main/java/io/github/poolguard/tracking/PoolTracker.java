package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.ProxyConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The borrower's side of one pool. Thread-safe; takes no lock, does no I/O, and lets no fault of its own escape. */
public final class PoolTracker {

    public static final String NO_DIAGNOSIS = "no diagnosis yet, see /actuator/poolguard";

    final Arrivals arrivals = new Arrivals();
    final StackBudget stacks = new StackBudget();

    private final HikariDataSource pool;
    private final Borrowers borrowers;
    private final LongSupplier clock;
    private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
    private volatile boolean standsAside;
    private volatile @Nullable Refusal refusal;
    private volatile Diagnosis diagnosis = new Diagnosis(NO_DIAGNOSIS);

    /** Creates a tracker on a clock of positive nanoseconds. */
    public PoolTracker(HikariDataSource pool, Borrowers borrowers, LongSupplier clock) {
        this.pool = pool;
        this.borrowers = borrowers;
        this.clock = clock;
    }

    public Connection borrow() throws SQLException {
        Hold hold = standsAside ? null : arrive();
        if (hold == null) {
            return pool.getConnection();
        }
        Connection pooled;
        try {
            pooled = pool.getConnection();
        } catch (Throwable failure) {
            giveUp(hold, failure);
            throw failure;
        }
        if (!(pooled instanceof ProxyConnection)) {
            standsAside = true;
            hold.end(hold.arrivedAt);
            return pooled;
        }
        try {
            hold.acquire(clock.getAsLong(), pooled, pool.isAutoCommit());
            if (hold.stack != null) {
                hold.stack.backendId = BackendIds.of(pooled);
            }
            return new TrackedConnection(pooled, hold, this);
        } catch (Throwable own) {
            fault.set(own);
            hold.end(hold.arrivedAt);
            return pooled;
        }
    }

    /** Hikari evicts only its own connection class, and ignores any other. */
    public void evict(Connection connection) {
        if (connection instanceof TrackedConnection tracked) {
            pool.evictConnection(tracked.delegate);
            release(tracked.hold);
        } else {
            pool.evictConnection(connection);
        }
    }

    /** Sets the line that timeouts carry from now on. */
    public void explainTimeouts(String line) {
        diagnosis = new Diagnosis(line);
    }

    /** Whether the pool has handed out a connection that is not Hikari's, after which none is wrapped. */
    boolean standsAside() {
        return standsAside;
    }

    /** Keeps a fault from a borrower, for the report. */
    public void noteFault(Throwable own) {
        fault.set(own);
    }

    /** Returns and forgets the latest fault that was kept from a borrower. */
    public @Nullable Throwable takeFault() {
        return fault.getAndSet(null);
    }

    /** Why the pool could not connect, according to the latest failed borrow. */
    @Nullable
    Refusal refusal() {
        return refusal;
    }

    private @Nullable Hold arrive() {
        try {
            BorrowStack stack = stacks.take(ThreadLocalRandom.current().nextFloat());
            Hold hold = new Hold(clock.getAsLong(), Thread.currentThread(), borrowers.current());
            hold.stack = stack;
            arrivals.add(hold);
            return hold;
        } catch (Throwable own) {
            fault.set(own);
            return null;
        }
    }

    private void giveUp(Hold hold, Throwable failure) {
        try {
            // An interrupt or a closed pool says nothing about capacity.
            hold.failed = !hold.thread.isInterrupted() && !pool.isClosed();
            if (hold.failed && failure instanceof SQLException sql) {
                boolean timeout = sql instanceof SQLTransientConnectionException
                        && String.valueOf(sql.getMessage()).contains("Connection is not available");
                refusal = timeout && sql.getCause() == null ? null : Refusal.of(sql);
                if (timeout) {
                    sql.addSuppressed(diagnosis);
                }
            }
        } catch (Throwable own) {
            fault.set(own);
        }
        hold.end(Math.max(now(), hold.arrivedAt));
    }

    void release(Hold hold) {
        if (hold.endedAt() != 0) {
            return;
        }
        long now = Math.max(now(), hold.acquiredAt());
        hold.end(now);
        if (hold.position == 0) {
            arrivals.overflowBorrows.increment();
            arrivals.overflowNanos.add(now - hold.acquiredAt());
        }
    }

    long now() {
        try {
            return clock.getAsLong();
        } catch (Throwable own) {
            fault.set(own);
            return 0;
        }
    }

    /** Immutable and stackless, so that one instance serves every timeout. */
    @SuppressWarnings("serial")
    private static final class Diagnosis extends Exception {

        Diagnosis(String line) {
            super("Pool Guard: " + line, null, false, false);
        }
    }
}
