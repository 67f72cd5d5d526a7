package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.support.Nanos;
import java.util.Optional;

/** Statements are waiting inside a pooler for a server connection. */
final class PoolerQueueing {

    /** Some queueing is what a pooler is for. */
    private static final double LASTING_WAIT = 0.05;

    /** A smaller gap between the statements sent and those running can be the chance of a few looks. */
    private static final double MISSING_SHARE = 0.3;

    private PoolerQueueing() {}

    static Optional<Finding> find(PoolFacts c) {
        PoolerReading pooler = c.server().pooler();
        double inDatabase = c.connections(c.recent().usage().database());
        boolean fresh = Nanos.toSeconds(c.pool().at() - c.server().triedAt()) <= Sessions.FRESH_SECONDS;
        if (pooler != null) {
            boolean queueing = fresh
                    && pooler.clientsWaiting() > 0
                    && (pooler.longestWaitSeconds() >= LASTING_WAIT || c.isShort());
            // In session mode it is the pool's new connections that wait.
            double connections = Math.max(
                    Math.min(pooler.clientsWaiting(), inDatabase),
                    c.size() - c.pool().gauges().total());
            return !queueing
                    ? Optional.empty()
                    : Optional.of(describe(
                            c,
                            connections,
                            finding(c, connections)
                                    .evidence("clWaiting", pooler.clientsWaiting())
                                    .evidence("maxwaitSeconds", pooler.longestWaitSeconds())
                                    .evidence("poolMode", pooler.mode())
                                    .evidence("serverPoolSize", pooler.serverPoolSize())));
        }
        if (!c.server().hasSeenProxy() || !c.isShort() || inDatabase < 1) {
            return Optional.empty();
        }
        // Without the console: statements that the driver has sent and the server is not running are in between.
        boolean slowEnoughToTell = c.recent().usage().database()
                > SlowDatabase.SLOW_ENOUGH_TO_SEE * c.recent().usage().statements();
        // The probe has come through the same queue, so calls from before it are not in there.
        return Sessions.of(c)
                .map(sessions -> inDatabase
                        - sessions.meanRunning()
                        - sessions.unseenCalls(c, 0).size())
                .filter(between -> slowEnoughToTell && between >= MISSING_SHARE * inDatabase && c.significant(between))
                .map(
                        between -> describe(
                                c,
                                between,
                                finding(c, between)
                                        .evidence("connectionsInDatabase", inDatabase)
                                        .evidence(
                                                "source",
                                                "fewer statements run on the server than were sent; poolguard.pgbouncer.username gives the pooler's own figures")));
    }

    private static FindingBuilder finding(PoolFacts c, double connections) {
        FindingBuilder finding = c.finding(FindingKind.POOLER_QUEUEING, c.severityByRisk())
                .server(c.address().server())
                .accountsFor(connections);
        SiteShare.of(c, site -> site.usage().held())
                .map(SiteShare::worst)
                .ifPresent(worst -> finding.culprit(worst.site(), worst.statementPlace(), worst.work(), c.pool()));
        return finding;
    }

    private static Finding describe(PoolFacts c, double connections, FindingBuilder finding) {
        return finding.say(
                c.partOfPool(connections) + " are queueing inside the pooler at "
                        + c.address().server()
                        + " for a server connection; shorten transactions or raise its pool_size.",
                "The pooler's server connections are all in use, by this application or another. Shorten transactions, or raise pool_size if the server has room.");
    }
}
