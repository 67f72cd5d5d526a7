package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.sizing.Traffic;
import io.github.poolguard.tracking.Gauges;
import io.github.poolguard.tracking.HikariSettings;
import io.github.poolguard.tracking.Usage;
import java.util.Optional;

/** Ordinary database work, and more of it than the pool can carry. Asked only when no other cause applies. */
final class PoolTooSmall {

    static final String ID = "pool-too-small";

    private PoolTooSmall() {}

    static Optional<Finding> find(Case c) {
        Usage usage = c.recent().usage();
        Gauges gauges = c.pool().gauges();
        boolean couldGrow =
                gauges.total() < gauges.maximum() && c.pool().pressure().waiting() > 0;
        if (!c.assessment().pressed() || couldGrow || c.significant(c.connections(usage.abandoned()))) {
            return Optional.empty();
        }
        return Blame.of(c, Blame::databaseSeconds)
                .filter(blame -> blame.connections() > 0.5 * c.connections(usage.working()))
                .filter(blame -> Sessions.of(c).isPresent()
                        || !c.server().readable()
                        || (!c.server().proxied()
                                && SlowDatabase.baseline(c, blame.worst().site())
                                        .isPresent()))
                .map(blame -> describe(c, blame));
    }

    private static Finding describe(Case c, Blame blame) {
        Traffic traffic = RiskAssessor.traffic(c.recent(), c.pool());
        LittlesLaw law = c.assessment().littlesLaw();
        int parked = c.size() - c.pool().capacity();
        int required =
                Traffic.requiredSize(Math.max(traffic.demand(), law == null ? 0 : law.demand()), c.targetUtilization())
                        + parked;
        // Bursts can make a pool wait although it is large enough on average.
        int wanted = required > c.size()
                ? required
                : c.size() + Math.max(1, Math.min(c.size(), c.recent().peakWaiting()));
        Integer fits = c.largestThatFits();
        int advised = fits == null ? wanted : Math.min(wanted, fits);
        Draft draft = blame.draft(c, ID, advised > c.size() ? "helps" : "would help, but the budget has no room")
                .evidence("demand", traffic.demand())
                .evidence("demandIsLowerBound", traffic.capped())
                .evidence("attemptsPerSecond", c.recent().perSecond(c.recent().attempts()))
                .evidence("maximumPoolSize", c.size())
                .evidence("sizeNeeded", wanted)
                .evidence("largestSizeThatFits", fits);
        String problem = "Pool '" + c.name() + "' has " + c.size()
                + " connections and its ordinary database work needs " + (traffic.capped() ? "at least " : "") + wanted;
        if (advised <= c.size()) {
            return draft.say(
                    problem + ", which the server has no room for; shed load or make room.",
                    "Run fewer replicas with larger pools, raise the server's limit, or put a pooler in front of it.");
        }
        return draft.poolSetting(HikariSettings.MAXIMUM_POOL_SIZE, advised)
                .say(
                        problem + "; raise it to " + advised + ".",
                        fits == null
                                ? "Raise the size, after checking that size x replicas fits the server: the budget is not known."
                                : advised < wanted
                                        ? "This is the largest size that fits the connection budget."
                                        : "This size fits the connection budget.");
    }
}
