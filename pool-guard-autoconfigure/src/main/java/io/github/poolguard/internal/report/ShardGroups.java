package io.github.poolguard.internal.report;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.ShardGroup;
import io.github.poolguard.internal.budget.Shards;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.diagnosis.ShardFindings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the pools of each declared group of shards. For the sampler's thread only. */
final class ShardGroups {

    private final Settings settings;
    private final Map<String, ShardFindings> rules = new HashMap<>();

    ShardGroups(Settings settings) {
        this.settings = settings;
    }

    List<ShardGroup> examine(Collection<PoolState> pools, List<Budget> budgets, List<Finding> findings) {
        List<ShardGroup> groups = new ArrayList<>();
        settings.shardGroups().forEach((name, isShard) -> {
            List<PoolFacts> shards = pools.stream()
                    .map(PoolState::facts)
                    .filter(facts -> isShard.test(facts.name()))
                    .toList();
            if (!shards.isEmpty()) {
                ShardGroup group = Shards.of(
                        name,
                        settings.spike(),
                        shards.stream().map(ShardGroups::pool).toList(),
                        budgets);
                groups.add(group);
                findings.addAll(
                        rules.computeIfAbsent(name, _ -> new ShardFindings()).find(group, shards, budgets));
            }
        });
        return List.copyOf(groups);
    }

    private static Shards.Pool pool(PoolFacts facts) {
        LittlesLaw law = facts.assessment().littlesLaw();
        return new Shards.Pool(
                facts.name(),
                facts.address().server(),
                facts.pool().gauges().maximum(),
                law == null ? 0 : law.demand());
    }
}
