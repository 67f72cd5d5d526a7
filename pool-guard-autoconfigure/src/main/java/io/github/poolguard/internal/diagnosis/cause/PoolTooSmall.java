package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Sizing;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.sizing.Traffic;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.Usage;
import java.util.Optional;

/** Ordinary database work, and more of it than the pool can carry. Asked only when no other cause applies. */
final class PoolTooSmall {

    /** Nearly any server has cores for so many computing statements. */
    private static final int FEW_CORES = 4;

    // Ordinary holds vary by less, also as the sampler sees them.
    private static final double OVERDUE_HOLDS = 3;
    private static final double OVERDUE_SECONDS = 0.3;

    private PoolTooSmall() {}

    /** Whether more connections might only share the server's cores: there is no calm past to show that they keep their speed. */
    static boolean mayLackCores(PoolFacts c) {
        return SlowDatabase.isComputing(c)
                && Sessions.of(c).orElseThrow().onCpu() > FEW_CORES
                && SiteShare.of(c, SiteShare::databaseSeconds)
                        .flatMap(share -> SlowDatabase.baseline(c, share.worst().site()))
                        .isEmpty();
    }

    static Optional<Finding> find(PoolFacts c) {
        Usage usage = c.recent().usage();
        Gauges gauges = c.pool().gauges();
        boolean couldGrow =
                gauges.total() < gauges.maximum() && c.pool().pressure().waitingInHikari() > 0;
        // Connections must be coming back, to borrowers who are still arriving.
        boolean flowing = c.pool().pressure().stalledSeconds() < Backlog.STALL_SECONDS
                && !c.significant(overdue(c))
                && (c.pool().pressure().waitingShare() > 0
                        || 2 * c.connections(usage.working()) > c.pool().capacity())
                && !(c.recent().queueShrank() && c.pool().latest().queueShrank());

        // A refusal can come in the first moments of a surge, before it has shown whose it is.
        boolean tooEarly = !c.pool().pressure().mostlyWaiting()
                && c.recent().work().stream().anyMatch(unit -> unit.refused() > 0);
        if (!c.isShort()
                || couldGrow
                || tooEarly
                || !flowing
                || Sessions.missCalls(c)
                || c.significant(c.connections(usage.abandoned()))
                || mayLackCores(c)
                || SlowDatabase.suspects(c).isPresent()) {
            return Optional.empty();
        }
        return SiteShare.ofDatabaseWork(c)
                .filter(share -> Sessions.of(c).isPresent()
                        || !c.server().showsSessions()
                        || (!c.server().proxied()
                                && SlowDatabase.baseline(c, share.worst().site())
                                        .isPresent()))
                .flatMap(share -> c.sizer()
                        .advise(FindingKind.POOL_TOO_SMALL.trouble())
                        .map(advice -> describe(c, share, advice)));
    }

    /** The calls that have gone unanswered for far longer than a whole hold takes. */
    private static double overdue(PoolFacts c) {
        Usage usage = c.recent().usage();
        double usual = usage.working() / Math.max(1, usage.borrows());
        return (double) c.pool().holders().stream()
                .filter(hold -> hold.inDriver() && hold.unchangedSeconds() > OVERDUE_SECONDS + OVERDUE_HOLDS * usual)
                .count();
    }

    private static Finding describe(PoolFacts c, SiteShare share, SizeAdvice advice) {
        Traffic traffic = Traffic.of(c.recent(), c.pool());
        Sizing sizing = advice.sizing();
        int needed = Math.max(sizing.presentSize(), advice.recommendedSize());
        int advised = advice.recommendedSize();
        Integer fits = sizing.largestSizeThatFits();
        FindingBuilder finding = share.finding(
                        c, FindingKind.POOL_TOO_SMALL, share.worst().statementPlace())
                .evidence("demand", traffic.demand())
                .evidence("demandIsLowerBound", traffic.capped())
                .evidence("attemptsPerSecond", c.recent().perSecond(c.recent().attempts()))
                .evidence("maximumPoolSize", c.size())
                .evidence("sizeNeeded", needed)
                .evidence("largestSizeThatFits", fits);
        String problem = "Pool '" + c.name() + "' has " + c.size()
                + " connections and its ordinary database work needs " + (traffic.capped() ? "at least " : "") + needed;
        if (advised > c.size()) {
            return finding.poolSetting(HikariSettings.MAXIMUM_POOL_SIZE, advised)
                    .say(
                            problem + "; raise it to " + advised + ".",
                            advice.budgetKnown()
                                    ? advised < needed
                                            ? "This is the largest size that fits the connection budget."
                                            : "This size fits the connection budget."
                                    : fits == null
                                            ? "Raise the size, after checking that size x replicas fits the server: its limit is not known."
                                            : "The server has room for this size on one replica. Check that size x replicas fits too: set poolguard.budget.replicas.");
        }
        if (fits != null && fits <= c.size()) {
            return finding.largerPool("would help, but the budget has no room")
                    .say(
                            problem + ", which the server has no room for; shed load or make room.",
                            "Run fewer replicas with larger pools, raise the server's limit, or put a pooler in front of it.");
        }
        return finding.largerPool("may not help")
                .say(problem + ", but its holds grow as more run at once; shorten them or shed load.", sizing.advice());
    }
}
