package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.server.PoolerReading;
import java.util.Optional;

/** What a pooler between the pool and the server is doing to it. */
final class PoolerFindings {

    /** Some queueing is what a pooler is for. */
    private static final double LASTING_WAIT = 0.05;

    private static final double FRESH_SECONDS = 10;

    private PoolerFindings() {}

    static Optional<Finding> queueing(Case c) {
        PoolerReading pooler = c.server().pooler();
        double inDatabase = c.connections(c.recent().usage().database());
        boolean fresh = (c.pool().at() - c.server().triedAt()) / 1e9 <= FRESH_SECONDS;
        if (pooler != null) {
            boolean queueing = fresh
                    && pooler.clientsWaiting() > 0
                    && (pooler.longestWaitSeconds() >= LASTING_WAIT
                            || c.assessment().pressed());
            // In session mode it is the pool's new connections that wait.
            double connections = Math.max(
                    Math.min(pooler.clientsWaiting(), inDatabase),
                    c.size() - c.pool().gauges().total());
            return !queueing
                    ? Optional.empty()
                    : Optional.of(describe(
                            c,
                            connections,
                            draft(c, connections)
                                    .evidence("clWaiting", pooler.clientsWaiting())
                                    .evidence("maxwaitSeconds", pooler.longestWaitSeconds())
                                    .evidence("poolMode", pooler.mode())
                                    .evidence("serverPoolSize", pooler.serverPoolSize())));
        }
        if (!c.server().proxied() || !c.assessment().pressed() || inDatabase < 1) {
            return Optional.empty();
        }
        // Without the console: statements that the driver has sent and the server is not running are in between.
        boolean slowEnoughToTell =
                c.recent().usage().database() > 0.005 * c.recent().usage().statements();
        return Sessions.of(c)
                .map(sessions -> inDatabase
                        - (double) sessions.running().size()
                                / sessions.contention().looks())
                .filter(between -> slowEnoughToTell && between >= 0.3 * inDatabase && c.significant(between))
                .map(
                        between -> describe(
                                c,
                                between,
                                draft(c, between)
                                        .evidence("connectionsInDatabase", inDatabase)
                                        .evidence(
                                                "source",
                                                "fewer statements run on the server than were sent; poolguard.pgbouncer.username gives the pooler's own figures")));
    }

    private static Draft draft(Case c, double connections) {
        return c.finding(
                        "pooler-queueing",
                        c.assessment().risk().atLeast(Risk.HIGH) ? Severity.CRITICAL : Severity.WARNING)
                .server(c.address().server())
                .accountsFor(connections, Draft.WORSE)
                .culprit(Blame.of(c, site -> site.usage().held())
                        .map(blame -> blame.worst().site())
                        .orElse(null));
    }

    private static Finding describe(Case c, double connections, Draft draft) {
        return draft.say(
                c.share(connections) + " are queueing inside the pooler at "
                        + c.address().server()
                        + " for a server connection; shorten transactions or raise its pool_size.",
                "The pooler's server connections are all in use, by this application or another. Shorten transactions, or raise pool_size if the server has room.");
    }

    static Optional<Finding> sessionMode(Case c) {
        PoolerReading pooler = c.server().pooler();
        return pooler == null || !pooler.sessionMode()
                ? Optional.empty()
                : Optional.of(c.finding("pooler-session-mode", Severity.INFO)
                        .server(c.address().server())
                        .evidence("poolMode", pooler.mode())
                        .evidence("serverPoolSize", pooler.serverPoolSize())
                        .say(
                                "PgBouncer is in session mode for pool '" + c.name()
                                        + "', so each pooled connection keeps a server connection and nothing is multiplexed.",
                                BudgetFindings.POOLER));
    }
}
