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

    private PoolTooSmall() {}

    static Optional<Finding> find(PoolFacts c) {
        Usage usage = c.recent().usage();
        Gauges gauges = c.pool().gauges();
        boolean couldGrow =
                gauges.total() < gauges.maximum() && c.pool().pressure().waiting() > 0;
        if (!c.isShort() || couldGrow || c.significant(c.connections(usage.abandoned()))) {
            return Optional.empty();
        }
        return SiteShare.of(c, SiteShare::databaseSeconds)
                .filter(share -> share.connections() > 0.5 * c.connections(usage.working()))
                .filter(share -> Sessions.of(c).isPresent()
                        || !c.server().readable()
                        || (!c.server().proxied()
                                && SlowDatabase.baseline(c, share.worst().site())
                                        .isPresent()))
                .flatMap(share -> c.sizer()
                        .apply(FindingKind.POOL_TOO_SMALL.trouble())
                        .map(advice -> describe(c, share, advice)));
    }

    private static Finding describe(PoolFacts c, SiteShare share, SizeAdvice advice) {
        Traffic traffic = Traffic.of(c.recent(), c.pool());
        Sizing sizing = advice.sizing();
        int needed = Math.max(sizing.presentSize(), advice.recommendedSize());
        int advised = advice.recommendedSize();
        Integer fits = sizing.largestSizeThatFits();
        FindingBuilder finding = share.finding(c, FindingKind.POOL_TOO_SMALL)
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
                            fits == null
                                    ? "Raise the size, after checking that size x replicas fits the server: the budget is not known."
                                    : advised < needed
                                            ? "This is the largest size that fits the connection budget."
                                            : "This size fits the connection budget.");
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
