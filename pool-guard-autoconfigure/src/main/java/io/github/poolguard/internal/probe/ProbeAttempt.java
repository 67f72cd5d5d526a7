package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.internal.database.PgBouncerReader;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ReadRequest;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.support.SafeText;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One attempt to read a pool's server, and its pooler if there is one. Blocks; holds one connection at a time. */
final class ProbeAttempt {

    private static final Log LOG = LogFactory.getLog(PoolGuard.class);

    /** A pooler that has opened no server connection for its waiters by then cannot reach the server. */
    private static final double POOLER_LOGIN_SECONDS = 2;

    private final Probe probe;
    private final ProbedServer server;
    private final HikariDataSource pool;
    private final @Nullable StartHold startHold;

    private List<ServerReading> readings = List.of();
    private long readAt;
    private @Nullable PoolerReading pooler;
    private @Nullable Refusal refusal;
    private @Nullable String problem;
    private @Nullable String whyBlind;
    private @Nullable Throwable fault;
    private volatile boolean connected;

    ProbeAttempt(Probe probe, HikariDataSource pool, @Nullable StartHold startHold) {
        this.probe = probe;
        this.server = probe.server;
        this.pool = pool;
        this.startHold = startHold;
    }

    /** Returns nothing if the pool has begun to start, which comes first. */
    @Nullable
    ServerView after(ServerView last, boolean withLocks) throws InterruptedException {
        readings = last.readings();
        readAt = last.readAt();
        if (last.hasSeenProxy()) {
            readConsole();
        }
        if (!staysOut() && !readServer(withLocks)) {
            return null;
        }
        // The console's password goes only to an address that has behaved like a pooler.
        if (!last.hasSeenProxy()
                && (view(readAt).hasSeenProxy() || (readings.isEmpty() && refusal == Refusal.SILENT))) {
            readConsole();
        }
        if (pooler != null && refusal == Refusal.SILENT) {
            refusal = null;
        }
        // Silence and a lost network are causes themselves, and the rest may last.
        if (refusal != null && refusal != Refusal.SILENT && refusal != Refusal.UNREACHABLE) {
            whyBlind = problem;
        }
        return view(server.jvm.now());
    }

    private ServerView view(long triedAt) {
        return new ServerView(true, readings, readAt, pooler, refusal, problem, whyBlind, triedAt);
    }

    @Nullable
    Throwable fault() {
        return fault;
    }

    static String faulted(Throwable thrown) {
        return "the probe failed with " + thrown.getClass().getName();
    }

    /** Whether a connection would harm the application or could not be given up. The pool's own experience then stands in. */
    private boolean staysOut() {
        long now = server.jvm.now();
        Refusal limit = server.limitReached(probe, now);
        Refusal ofPool = probe.needs.refusal(now);
        if (pooler != null && pooler.full()) {
            problem = "PgBouncer has no server connection to spare for the probe";
            refusal = pooler.serversOpen() == 0 && pooler.longestWaitSeconds() >= POOLER_LOGIN_SECONDS
                    ? Refusal.POOLER_CUT_OFF
                    : null;
        } else if (limit != null || (ofPool != null && ofPool.rejectsAccount())) {
            refusal = Objects.requireNonNullElse(limit, ofPool);
            problem = refusal.description();
        } else if (server.poolsAreOpening(now)) {
            problem = "the pools keep opening connections, and the probe gives way to them";
        } else if (HikariPools.gauges(pool).total() == 0 && !SideConnections.canSetTimeouts(pool)) {
            refusal = ofPool;
            problem =
                    "the pool's DataSource object takes no timeout from the probe, which so waits until the pool has a connection";
        } else {
            return false;
        }
        debug("the server", String.valueOf(problem));
        return true;
    }

    /** Returns false if it has given way to the pool's start. */
    private boolean readServer(boolean withLocks) throws InterruptedException {
        try {
            // Before the pool is held, since the application may supply the password under the pool's monitor.
            Login login = server.calls.call(() -> SideConnections.login(pool));
            RejectedLogins.Account account = new RejectedLogins.Account(server.name(), login.account());
            probe.account = account;
            if (startHold != null && !startHold.take(pool)) {
                return false;
            }
            ReadRequest request = new ReadRequest(
                    server.jvm.clock(),
                    withLocks,
                    probe.declaredDirect,
                    Objects.requireNonNullElse(pool.getConnectionInitSql(), ""),
                    HikariPools.gauges(pool).total());
            readings = probe.survey.run(() -> {
                connected = false;
                return server.calls.read(() -> server.logins.open(account, login), connection -> {
                    connected = true;
                    return probe.database.read(connection, request);
                });
            });
            readAt = server.jvm.now();
            if (withLocks && view(readAt).contention().isEmpty()) {
                whyBlind = "the server does not show the probe its own session";
            }
        } catch (TimeoutException e) {
            refusal = Refusal.SILENT;
            problem = refusal.description();
            debug("the server", problem);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            explain(cause);
            whyBlind = refusal == null ? problem : null;
            debug("the server", problem + ": " + SafeText.kindOf(cause));
        } finally {
            if (startHold != null) {
                startHold.release();
            }
        }
        return true;
    }

    private void explain(Throwable failure) {
        if (failure instanceof RejectedLogins.Withheld) {
            refusal = probe.needs.refusal(server.jvm.now());
            problem =
                    "the server rejected the probe's login, and its credentials are not tried again until they change or the pool connects";
        } else if (failure instanceof SQLException sql) {
            Refusal cause = Refusal.of(sql);
            boolean denied =
                    connected && cause != Refusal.SILENT && cause != Refusal.UNREACHABLE && !cause.isFromAPooler();
            refusal = denied ? null : cause;
            String state = " (SQLState " + SafeText.sqlState(sql) + ", code " + sql.getErrorCode() + ")";
            problem = denied
                    ? "the server denied the probe's query" + state
                    : cause.description() + (cause == Refusal.UNRECOGNISED ? state : "");
        } else {
            fault = failure;
            problem = faulted(failure);
        }
    }

    private void readConsole() throws InterruptedException {
        PoolerConsole console = probe.console;
        if (console == null) {
            return;
        }
        Login login = console.login(pool);
        try {
            pooler = server.calls.read(
                    () -> server.logins.open(new RejectedLogins.Account(server.address, login.account()), login),
                    connection -> new PgBouncerReader(connection)
                            .read(PoolerConsole.database(pool), PoolerConsole.user(pool)));
        } catch (ExecutionException | TimeoutException e) {
            debug("PgBouncer's console", SafeText.kindOf(Objects.requireNonNullElse(e.getCause(), e)));
            if (problem == null) {
                problem =
                        "PgBouncer's console could not be read; check that poolguard.pgbouncer.username is in stats_users, and its password";
            }
        }
    }

    private void debug(String what, String why) {
        if (LOG.isDebugEnabled()) {
            LOG.debug("The probe did not read " + what + " at " + server.address + ": " + why);
        }
    }
}
