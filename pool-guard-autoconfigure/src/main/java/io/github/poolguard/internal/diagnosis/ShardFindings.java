package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.ShardGroup;
import io.github.poolguard.internal.sizing.Traffic;
import io.github.poolguard.internal.support.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The findings about one group of shards, from its successive states. Not thread-safe. */
public final class ShardFindings {

    /** A shard is hot if it was over in most of the last minute's looks, of which there must be some. */
    private static final int LOOKS = 60;

    private static final int FEWEST_LOOKS = 8;

    /** With fewer borrows for each shard, chance alone would put one over. */
    private static final int FEWEST_BORROWS = 30;

    private final Deque<Set<String>> over = new ArrayDeque<>();

    public List<Finding> find(ShardGroup group, List<PoolFacts> shards, List<Budget> budgets) {
        look(group, shards);
        List<Finding> findings = new ArrayList<>();
        for (ShardGroup.Shard shard : group.shards()) {
            long times =
                    over.stream().filter(pools -> pools.contains(shard.pool())).count();
            if (over.size() >= FEWEST_LOOKS && 2 * times > over.size()) {
                findings.add(hot(group, shard, (double) times / over.size()));
            }
        }
        conflict(group, budgets).ifPresent(findings::add);
        Integer workers = shards.isEmpty() ? null : shards.get(0).application().workers();
        if (workers != null && workers < group.workersToUseAllShards()) {
            boolean binding = workers < group.shards().size() * group.poolSizeForSpike();
            findings.add(new FindingBuilder(
                            FindingKind.WORKERS_LIMIT_SHARDS, binding ? Severity.WARNING : Severity.INFO)
                    .evidence("group", group.name())
                    .evidence("requestThreads", workers)
                    .evidence("workersToUseAllShards", group.workersToUseAllShards())
                    .say(
                            "The shards of '" + group.name() + "' have " + group.workersToUseAllShards()
                                    + " connections, and only " + workers
                                    + " request threads can use them; add threads or shrink the pools.",
                            "One slow shard can occupy every thread and so stall the others. Raise "
                                    + shards.get(0).application().workersProperty() + ", or make the pools smaller."));
        }
        return findings;
    }

    private void look(ShardGroup group, List<PoolFacts> shards) {
        ToDoubleFunction<PoolFacts> demand =
                c -> Traffic.of(c.recent(), c.pool()).demand();
        // Gauges count no borrows, but each sighting of a connection in use is one tenth of a second.
        double borrows = shards.stream()
                .mapToDouble(c -> c.pool().tracked()
                        ? c.recent().attempts()
                        : 10 * c.recent().usage().held())
                .average()
                .orElse(0);
        double limit = (1 + group.spike())
                * shards.stream().mapToDouble(demand).average().orElse(0);
        over.addLast(
                borrows < FEWEST_BORROWS
                        ? Set.of()
                        : shards.stream()
                                .filter(c -> demand.applyAsDouble(c) > limit)
                                .map(PoolFacts::name)
                                .collect(Collectors.toSet()));
        if (over.size() > LOOKS) {
            over.removeFirst();
        }
    }

    private static Finding hot(ShardGroup group, ShardGroup.Shard shard, double share) {
        return new FindingBuilder(FindingKind.HOT_SHARD, Severity.WARNING)
                .pool(shard.pool(), null)
                .server(shard.server())
                .evidence("group", group.name())
                .evidence("demand", shard.demand())
                .evidence("meanDemand", group.meanDemand())
                .evidence("loadToMean", shard.loadToMean())
                .evidence("shareOfTimeOverTheSpike", share)
                .say(
                        "Shard '" + shard.pool() + "' of '" + group.name() + "' is regularly more than "
                                + Math.round(100 * group.spike()) + "% above the mean (" + Words.number(shard.demand())
                                + " connections against " + Words.number(group.meanDemand()) + "); rebalance it.",
                        "Look for a large tenant or a skewed key on it, or for a slower server. Until it is moved, size this pool for its own load.");
    }

    static Optional<Finding> conflict(ShardGroup group, List<Budget> budgets) {
        Integer rollout = group.largestPoolDuringRollout();
        if (rollout == null || group.meanDemand() == 0 || group.poolSizeForSpike() <= rollout) {
            return Optional.empty();
        }
        Set<String> pools = group.shards().stream().map(ShardGroup.Shard::pool).collect(Collectors.toSet());
        ToDoubleFunction<Budget> needed = budget -> (double) Objects.requireNonNull(budget.replicas())
                        * group.poolSizeForSpike()
                        * budget.pools().stream().filter(pools::contains).count()
                + budget.otherClients();
        return budgets.stream()
                .filter(budget -> budget.maxPerReplica() != null
                        && budget.pools().stream().anyMatch(pools::contains))
                .max(Comparator.comparingDouble(
                        budget -> needed.applyAsDouble(budget) / Math.max(1, Objects.requireNonNull(budget.usable()))))
                .map(
                        budget -> new FindingBuilder(FindingKind.SHARD_SPIKE_EXCEEDS_BUDGET, Severity.WARNING)
                                .server(budget.server())
                                .evidence("group", group.name())
                                .evidence("poolSizeForSpike", group.poolSizeForSpike())
                                .evidence("required", Math.round(needed.applyAsDouble(budget)))
                                .evidence("usable", budget.usable())
                                .say(
                                        Words.count(Objects.requireNonNull(budget.replicas()), "replica") + " at "
                                                + Words.number(group.meanDemand())
                                                + " busy connections a shard need pools of " + group.poolSizeForSpike()
                                                + " for a " + Math.round(100 * group.spike())
                                                + "% spike, which is " + Math.round(needed.applyAsDouble(budget))
                                                + " against a limit of " + budget.usable() + "; "
                                                + group.largestPoolThatFits() + " is the most that fits, " + rollout
                                                + " during a rollout.",
                                        "Tolerate a smaller spike (poolguard.shards.spike), add shards, shorten holds, raise the server's limit, or put a pooler in front of each shard."));
    }
}
