package io.github.poolguard.internal.tracking;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.ProxyConnection;
import io.github.poolguard.BorrowRefusedException;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.SessionIds;
import io.github.poolguard.internal.jdbc.TrackedConnection;
import io.github.poolguard.internal.work.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The borrower's side of one pool. Thread-safe; takes no lock of its own, does no I/O, and lets no fault of its own escape. */
public final class PoolTracker {

    final Arrivals arrivals = new Arrivals();
    final StackBudget stacks = new StackBudget();

    final HikariDataSource pool;
    private final Supplier<@Nullable Work> currentWork;
    private final HoldListener[] listeners;
    private final LongSupplier clock;
    private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
    private volatile boolean standsAside;
    private volatile @Nullable Refusal refusal;

    private volatile @Nullable Admission admission;

    /** Absent until sampling begins. */
    private volatile @Nullable Diagnosis diagnosis;

    private volatile Function<SQLException, Optional<String>> earlyDiagnosis = _ -> Optional.empty();

    /** Creates a tracker on a clock of positive nanoseconds. */
    public PoolTracker(
            HikariDataSource pool,
            Supplier<@Nullable Work> currentWork,
            LongSupplier clock,
            HoldListener... listeners) {
        this.pool = pool;
        this.currentWork = currentWork;
        this.listeners = listeners.clone();
        this.clock = clock;
    }

    public Connection borrow() throws SQLException {
        Hold hold = standsAside ? null : arrive();
        if (hold == null) {
            return pool.getConnection();
        }
        Connection pooled;
        try {
            Admission gate = admission;
            pooled = gate == null ? pool.getConnection() : gate.borrow(hold);
        } catch (Throwable failure) {
            giveUp(hold, failure);
            throw failure;
        }
        if (!(pooled instanceof ProxyConnection)) {
            standsAside = true;
            hold.end();
            return pooled;
        }
        try {
            hold.acquire(pooled, pool.isAutoCommit());
            if (hold.stack != null) {
                hold.stack.backendId = SessionIds.of(pooled);
            }
            tell(HoldListener::acquired, hold);
            return new TrackedConnection(pooled, hold);
        } catch (Throwable own) {
            fault.set(own);
            hold.end();
            return pooled;
        }
    }

    /** Hikari evicts only its own connection class, and ignores any other. */
    public void evict(Connection connection) {
        if (connection instanceof TrackedConnection tracked) {
            pool.evictConnection(tracked.pooled());
            tracked.recorder().closed();
        } else {
            pool.evictConnection(connection);
        }
    }

    /** Has borrows go through this from now on. */
    public void admitThrough(Admission gate) {
        admission = gate;
    }

    /** Sets the line that timeouts carry from now on. */
    void explainTimeouts(String line) {
        diagnosis = new Diagnosis(line);
    }

    /** Sets what explains a borrow that fails before sampling has begun. It is asked on the borrower's thread. */
    public void explainEarlyFailures(Function<SQLException, Optional<String>> explanation) {
        earlyDiagnosis = explanation;
    }

    /**
     * A connection that was borrowed before sampling began.
     *
     * @param stack empty if none was taken
     */
    public record EarlyHold(Thread thread, List<StackTraceElement> stack) {}

    /** The connections that are borrowed now, newest first. Only sound before sampling has begun. */
    public List<EarlyHold> earlyHolds() {
        return arrivals.peek().stream()
                .map(hold -> new EarlyHold(
                        hold.thread, hold.stack == null ? List.of() : List.of(hold.stack.getStackTrace())))
                .toList();
    }

    /** What a failure carries to show this line. */
    public static Exception asSuppressed(String line) {
        return new Diagnosis(line);
    }

    /** Whether the pool has handed out a connection that is not Hikari's, after which none is wrapped. */
    public boolean standsAside() {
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
            Work work = currentWork.get();
            BorrowStack stack = stacks.take(ThreadLocalRandom.current().nextFloat());
            if (work == null) {
                stack = stacks.forNewThread(Thread.currentThread(), stack);
            }
            Hold hold = new Hold(this, clock.getAsLong(), work, Work.currentTraceId());
            hold.stack = stack;
            arrivals.asked(hold);
            tell(HoldListener::asked, hold);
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
            hold.refused = failure instanceof BorrowRefusedException;
            if (hold.failed && (hold.refused ? failure.getCause() : failure) instanceof SQLException sql) {
                boolean timeout = isTimeout(sql);
                if (!hold.heldBack) {
                    refusal = timeout && sql.getCause() == null ? null : Refusal.of(sql);
                }
                Diagnosis latest = diagnosis;
                if (latest == null) {
                    earlyDiagnosis.apply(sql).map(Diagnosis::new).ifPresent(sql::addSuppressed);
                } else if (timeout) {
                    sql.addSuppressed(latest);
                }
            }
        } catch (Throwable own) {
            fault.set(own);
        }
        hold.end();
    }

    public static boolean isTimeout(SQLException failure) {
        return failure instanceof SQLTransientConnectionException
                && String.valueOf(failure.getMessage()).contains("Connection is not available");
    }

    void ended(Hold hold) {
        try {
            if (hold.permit != null) {
                hold.permit.release(hold);
            }
            arrivals.ended(hold);
        } catch (Throwable own) {
            fault.set(own);
        }
        tell(HoldListener::ended, hold);
    }

    private void tell(BiConsumer<HoldListener, Hold> event, Hold hold) {
        for (HoldListener listener : listeners) {
            try {
                event.accept(listener, hold);
            } catch (Throwable own) {
                fault.set(own);
            }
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
