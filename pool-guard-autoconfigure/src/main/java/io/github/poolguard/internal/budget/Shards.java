package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.ShardGroup;
import io.github.poolguard.internal.support.Figures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a group of shards: size for a spike = ceil(mean demand x (1 + spike)). */
public final class Shards {

    /** One shard's pool. */
    public record Pool(String name, String server, int size, double demand) {}

    private Shards() {}

    public static ShardGroup of(String name, double spike, List<Pool> pools, List<Budget> budgets) {
        Map<String, Pool> byName = pools.stream().collect(Collectors.toMap(Pool::name, pool -> pool));
        Map<String, Budget.Status> statuses = new HashMap<>();
        Integer steady = null;
        Integer rollout = null;
        for (Budget budget : budgets) {
            List<Pool> under = budget.pools().stream()
                    .map(byName::get)
                    .filter(Objects::nonNull)
                    .toList();
            under.forEach(pool -> statuses.merge(pool.name(), budget.status(), (a, b) -> a.compareTo(b) > 0 ? a : b));
            if (!under.isEmpty()
                    && budget.perReplica() > 0
                    && budget.usable() != null
                    && budget.replicas() != null
                    && budget.maxPerReplica() != null) {
                // Shards that share a limit share its room equally, after the pools that are no shards.
                long others = budget.perReplica()
                        - under.stream().mapToLong(Pool::size).sum();
                steady = least(
                        steady,
                        ((budget.usable() - budget.otherClients()) / budget.replicas() - others) / under.size());
                rollout = least(rollout, (budget.maxPerReplica() - others) / under.size());
            }
        }
        double mean = pools.stream().mapToDouble(Pool::demand).average().orElse(0);
        return new ShardGroup(
                name,
                spike,
                Figures.round(mean),
                sizeForSpike(mean, spike),
                steady,
                rollout,
                pools.stream().mapToInt(Pool::size).sum(),
                pools.stream()
                        .map(pool -> new ShardGroup.Shard(
                                pool.name(),
                                pool.server(),
                                pool.demand(),
                                mean > 0 ? Math.rint(100 * pool.demand() / mean) / 100 : null,
                                statuses.getOrDefault(pool.name(), Budget.Status.UNKNOWN)))
                        .toList());
    }

    public static int sizeForSpike(double meanDemand, double spike) {
        return (int) Math.max(1, Math.ceil(meanDemand * (1 + spike) - 1e-9));
    }

    private static int least(@Nullable Integer known, long size) {
        return (int) Math.max(0, known == null ? size : Math.min(known, size));
    }
}
