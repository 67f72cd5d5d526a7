package io.github.poolguard.internal.protection;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.github.poolguard.BorrowRefusedException;
import io.github.poolguard.Finding;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.tracking.Admission;
import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.tracking.PoolTracker;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a borrower through the gate and then to Hikari, within one time limit for both. Thread-safe. */
final class GatedBorrows implements Admission {
    /** A request is let into the queue on a guess, which may be off by this factor. */
    private static final int LONGEST_WAIT = 2;

    private static final long MILLI = Nanos.seconds(0.001);

    private record Diagnosis(String pool, @Nullable Finding cause) {}

    private final HikariDataSource pool;
    private final BorrowGate gate;
    private final Function<Hold, String> names;
    private final long longestForRequests;
    private volatile Diagnosis diagnosis;

    GatedBorrows(String name, HikariDataSource pool, BorrowGate gate, Function<Hold, String> names, Duration maxWait) {
        this.pool = pool;
        this.gate = gate;
        this.names = names;
        this.longestForRequests = LONGEST_WAIT * maxWait.toMillis();
        this.diagnosis = new Diagnosis(name, null);
    }

    /** Sets what refusals say from now on. */
    void explain(String name, @Nullable Finding cause) {
        diagnosis = new Diagnosis(name, cause);
    }

    @Override
    public Connection borrow(Hold hold) throws SQLException {
        boolean request = Ticket.isRequest(hold);
        long timeout = pool.getConnectionTimeout();
        long limit = request ? Math.min(timeout, longestForRequests) : timeout;
        if (gate.tryEnter(hold)) {
            return fromHikari(hold, limit, request);
        }
        hold.heldBack(true);
        Decision decision = gate.enter(hold, hold.arrivedAt() + limit * MILLI);
        long waited = hold.ageNanos() / MILLI;
        if (decision == Decision.ADMITTED || decision == Decision.PASSED) {
            hold.heldBack(false);
            return decision == Decision.ADMITTED
                    ? fromHikari(hold, limit - waited, request)
                    : fromHikari(hold, timeout - waited, false);
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new SQLException(
                    pool.getPoolName() + " - Interrupted during connection acquisition", new InterruptedException());
        }
        // In Hikari's words, which alerts and retries go by.
        throw request
                ? refusal(hold, decision, null)
                : new SQLTransientConnectionException(
                        pool.getPoolName() + " - Connection is not available, request timed out after " + waited
                                + "ms (in Pool Guard's queue)");
    }

    private Connection fromHikari(Hold hold, long millis, boolean request) throws SQLException {
        if (millis >= pool.getConnectionTimeout()
                || pool.isClosed()
                || !(pool.getHikariPoolMXBean() instanceof HikariPool started)) {
            return pool.getConnection();
        }
        try {
            if (pool.getClass() == HikariDataSource.class) {
                return started.getConnection(Math.max(1, millis));
            }
            // A subclass's own method must run, and takes no time limit, so the waiting is done before it.
            if (started.getIdleConnections() == 0) {
                started.getConnection(Math.max(1, millis)).close();
            }
            return pool.getConnection();
        } catch (SQLException failure) {
            throw request && PoolTracker.isTimeout(failure) ? refusal(hold, Decision.WAITED, failure) : failure;
        }
    }

    private BorrowRefusedException refusal(Hold hold, Decision decision, @Nullable SQLException timeout) {
        Diagnosis latest = diagnosis;
        return new BorrowRefusedException(latest.pool, names.apply(hold), decision.reason, latest.cause, timeout);
    }
}
