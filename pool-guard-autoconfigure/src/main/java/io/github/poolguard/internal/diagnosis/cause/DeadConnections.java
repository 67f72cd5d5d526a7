package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.Waiters;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Optional;

/** The pool's connections no longer reach the server, though a new one does. */
final class DeadConnections {

    /** A lost packet has been sent again several times by then. */
    private static final double UNANSWERED_SECONDS = 3;

    /** One of Hikari's checks, which gives up after five seconds. */
    private static final double CHECK_SECONDS = 6;

    /** Hikari's least. */
    private static final long KEEPALIVE_MILLIS = 30_000;

    /** Below the four minutes after which the strictest common gateways forget a connection. */
    private static final long LIFETIME_MILLIS = 180_000;

    private static final long VALIDATION_MILLIS = 1000;

    private DeadConnections() {}

    static Optional<Finding> find(PoolFacts c) {
        return c.isShort() ? inUse(c).or(() -> idle(c)) : Optional.empty();
    }

    private static Optional<Finding> inUse(PoolFacts c) {
        List<OpenHold> dead = Sessions.of(c)
                .filter(_ -> c.server().refusal() == null)
                .map(sessions -> sessions.unseenCalls(c, UNANSWERED_SECONDS))
                .orElse(List.of());
        if (!c.significant(dead.size())) {
            return Optional.empty();
        }
        double longest =
                dead.stream().mapToDouble(OpenHold::unchangedSeconds).max().orElse(0);
        return Optional.of(finding(c, dead.size(), "in use")
                .evidence("longestCallSeconds", longest)
                .evidence("statement", dead.get(0).statement())
                .driverSettings(c.driverTimeouts())
                .say(
                        c.partOfPool(dead.size()) + " have waited up to " + Words.duration(longest)
                                + " for statements that " + c.address().server()
                                + " is not running, though it answers a new connection; their sockets are dead, so set a socketTimeout.",
                        "Look for a failover or a change in the network. Only a restart frees these connections. With a socketTimeout the driver gives such a call up: it is "
                                + DatabaseKind.ADVISED_READ_TIMEOUT.toSeconds()
                                + " s here, and must be above your longest statement."));
    }

    private static Optional<Finding> idle(PoolFacts c) {
        Pressure pressure = c.pool().pressure();
        int checking = c.pool().waiters().stream().mapToInt(Waiters::checking).sum();
        boolean newOnesWork = c.server().refusal() == null
                && ((c.server().reading() != null
                                && c.server().readingAge(c.pool().at()) < pressure.longestWait())
                        || pressure.secondsSinceNewConnection() < Math.min(CHECK_SECONDS, pressure.longestWait()));
        if (checking == 0 || !newOnesWork) {
            return Optional.empty();
        }
        FindingBuilder finding = finding(
                        c, Math.max(checking, c.size() - c.pool().holders().size()), "idle")
                .evidence("borrowersCheckingAConnection", checking)
                .evidence("longestWaitSeconds", pressure.longestWait())
                .poolSetting(HikariSettings.KEEPALIVE_TIME, KEEPALIVE_MILLIS)
                .poolSetting(
                        HikariSettings.VALIDATION_TIMEOUT,
                        Math.min(VALIDATION_MILLIS, c.pool().gauges().timeoutMillis()));
        long lifetime = c.settings().getOrDefault(HikariSettings.MAX_LIFETIME, 0L);
        if (lifetime == 0 || lifetime > LIFETIME_MILLIS) {
            finding.poolSetting(HikariSettings.MAX_LIFETIME, LIFETIME_MILLIS);
        }
        return Optional.of(
                finding.say(
                        "Idle connections of pool '" + c.name() + "' do not answer Hikari's check, though "
                                + c.address().server()
                                + " answers a new one, so borrowers try them one after another; keep them alive with keepalive-time.",
                        "A firewall, NAT gateway or load balancer has probably dropped them while they were idle. Ping and retire them sooner than it does, and give up a check sooner."));
    }

    private static FindingBuilder finding(PoolFacts c, int connections, String kind) {
        return c.finding(FindingKind.DEAD_CONNECTIONS, c.severityByRisk())
                .server(c.address().server())
                .accountsFor(connections)
                .evidence("kind", kind);
    }
}
