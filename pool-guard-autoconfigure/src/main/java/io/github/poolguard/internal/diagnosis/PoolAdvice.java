package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The standing findings about one pool's settings. */
final class PoolAdvice {

    /** Common gateways give up after 15 to 60 s, and a request may wait for the pool more than once. */
    private static final long PATIENT_MILLIS = 15_000;

    /** Hikari's least for max-lifetime and keepalive-time. */
    private static final long LEAST_MILLIS = 30_000;

    private static final int USUAL_MANAGEMENT_PORT = 8081;

    private PoolAdvice() {}

    static List<Finding> find(PoolFacts c) {
        return Stream.of(longTimeout(c), workers(c), lifetime(c), endlessTransactions(c), sessionMode(c))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> sessionMode(PoolFacts c) {
        PoolerReading pooler = c.server().pooler();
        return pooler == null || !pooler.sessionMode()
                ? Optional.empty()
                : Optional.of(c.finding(FindingKind.POOLER_SESSION_MODE, Severity.INFO)
                        .server(c.address().server())
                        .evidence("poolMode", pooler.mode())
                        .evidence("serverPoolSize", pooler.serverPoolSize())
                        .say(
                                "PgBouncer is in session mode for pool '" + c.name()
                                        + "', so each pooled connection keeps a server connection to itself, and the pooler saves none.",
                                BudgetFindings.POOLER));
    }

    private static Optional<Finding> longTimeout(PoolFacts c) {
        long timeout = c.pool().gauges().timeoutMillis();
        if (!c.application().web() || timeout < PATIENT_MILLIS) {
            return Optional.empty();
        }
        return Optional.of(
                c.finding(FindingKind.LONG_CONNECTION_TIMEOUT, Severity.INFO)
                        .evidence("connectionTimeoutMillis", timeout)
                        .poolSetting(HikariSettings.CONNECTION_TIMEOUT, 3000)
                        .poolSetting(HikariSettings.VALIDATION_TIMEOUT, 1000)
                        .say(
                                "Requests would wait " + Words.duration(timeout / 1000.0) + " for pool '" + c.name()
                                        + "', long enough for a gateway to give up first.",
                                "Fail fast, so that waiters do not use up every request thread. The check of an idle connection must give up sooner still, or one dead connection fails the borrow."));
    }

    private static Optional<Finding> workers(PoolFacts c) {
        Integer workers = c.application().workers();
        if (workers == null || workers <= c.size()) {
            return Optional.empty();
        }
        boolean unbounded = workers == Application.UNBOUNDED;
        boolean shared = c.application().actuatorSharesWorkers();
        FindingBuilder finding = c.finding(FindingKind.WORKERS_EXCEED_POOL, Severity.INFO)
                .evidence("requestThreads", unbounded ? "unbounded" : workers)
                .evidence("maximumPoolSize", c.size())
                .evidence("actuatorSharesThem", shared);
        if (shared && !unbounded) {
            finding.property(
                    "management.server.port",
                    c.application().port() == USUAL_MANAGEMENT_PORT
                            ? USUAL_MANAGEMENT_PORT + 1
                            : USUAL_MANAGEMENT_PORT);
        }
        return Optional.of(finding.say(
                (unbounded ? "Any number of virtual threads" : "Up to " + (workers - c.size()) + " request threads")
                        + " can queue for pool '" + c.name() + "'"
                        + (shared && !unbounded ? ", and the actuator needs one of the same threads to answer." : "."),
                shared && !unbounded
                        ? "Give the actuator a port of its own, so that it answers during an incident. Move health probes to that port."
                        : "This is normal. A short connection-timeout or a concurrency limit bounds the queue."));
    }

    private static Optional<Finding> lifetime(PoolFacts c) {
        ServerReading reading = c.server().reading();
        if (reading == null || reading.proxied() || reading.idleTimeoutSeconds() == 0) {
            return Optional.empty();
        }
        long cut = (long) (reading.idleTimeoutSeconds() * 1000);
        boolean shrinksToNothing = c.pool().gauges().minimum() == 0;
        long touched = Stream.of(
                        HikariSettings.MAX_LIFETIME, HikariSettings.KEEPALIVE_TIME, HikariSettings.IDLE_TIMEOUT)
                .filter(name -> shrinksToNothing || !name.equals(HikariSettings.IDLE_TIMEOUT))
                .mapToLong(name -> c.settings().getOrDefault(name, 0L))
                .filter(millis -> millis > 0)
                .min()
                .orElse(Long.MAX_VALUE);
        if (touched < cut) {
            return Optional.empty();
        }
        FindingBuilder finding = c.finding(FindingKind.CONNECTION_LIFETIME, Severity.WARNING)
                .evidence("serverCutsAfterMillis", cut)
                .evidence("poolPingsOrRetiresAfterMillis", touched == Long.MAX_VALUE ? null : touched);
        if (cut > LEAST_MILLIS) {
            finding.poolSetting(HikariSettings.KEEPALIVE_TIME, Math.max(LEAST_MILLIS, cut / 2));
        }
        return Optional.of(
                finding.say(
                        "The server cuts idle sessions after " + Words.duration(cut / 1000.0) + ", before pool '"
                                + c.name() + "' pings or retires them; keep them alive or raise the server's timeout.",
                        cut > LEAST_MILLIS
                                ? "Ping idle connections sooner."
                                : "Hikari cannot ping more often than every 30 s, so raise idle_session_timeout or wait_timeout on the server."));
    }

    private static Optional<Finding> endlessTransactions(PoolFacts c) {
        ServerReading reading = c.server().reading();
        if (reading == null || !reading.endlessTransactions()) {
            return Optional.empty();
        }
        return Optional.of(c.finding(FindingKind.NO_IDLE_TRANSACTION_TIMEOUT, Severity.INFO)
                .server(c.address().server())
                .evidence("idleInTransactionSessionTimeout", 0)
                .statement("ALTER ROLE \"" + reading.role().replace("\"", "\"\"")
                        + "\" SET idle_in_transaction_session_timeout = '5min';")
                .say(
                        "PostgreSQL would let a transaction abandoned in pool '" + c.name()
                                + "' keep its locks for ever.",
                        "This ends such a transaction after five minutes, in every new session of this role."));
    }
}
