package io.github.poolguard.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.ShardGroup;
import io.github.poolguard.internal.budget.Claim;
import io.github.poolguard.internal.budget.Shards;
import io.github.poolguard.internal.budget.Surge;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardFindingsTest {

    private static Budget budget(String shard) {
        return new Claim(
                        shard + ":5432",
                        Budget.Scope.SERVER,
                        null,
                        new Claim.Limit(null, 1000, 0, null, null, null),
                        200,
                        0,
                        0,
                        List.of(shard),
                        1,
                        new Claim.Seen(null, 0, null, false))
                .judge(4, new Surge(1, false));
    }

    @Test
    void saysWhenTheSpikeAndTheBudgetConflict() {
        List<Budget> budgets = List.of(budget("a"), budget("b"));
        ShardGroup group = Shards.of(
                "orders",
                0.5,
                List.of(new Shards.Pool("a", "a:5432", 200, 190), new Shards.Pool("b", "b:5432", 200, 210)),
                budgets);
        assertThat(group.shards()).extracting(ShardGroup.Shard::loadToMean).containsExactly(0.95, 1.05);
        assertThat(ShardFindings.conflict(group, budgets).orElseThrow().summary())
                .isEqualTo(
                        "4 replicas at 200 busy connections a shard need pools of 300"
                                + " for a 50% spike, which is 1200 against a limit of 1000; 250 is the most that fits, 200 during a rollout.");
    }

    @Test
    void aPassingSpikeIsNoHotShard() {
        ShardFindings rules = new ShardFindings();
        ShardGroup group = Shards.of("orders", 0.5, List.of(new Shards.Pool("pool", "a", 10, 1)), List.of());
        List<PoolFacts> even = List.of(
                new Given().calm().now("A", 100, 10, 0).facts(),
                new Given().calm().now("A", 100, 10, 0).facts());
        List<PoolFacts> skewed = List.of(new Given().calm().now("A", 900, 10, 0).facts(), even.get(1));
        IntStream.range(0, 60)
                .forEach(second -> assertThat(rules.find(group, second < 30 ? even : skewed, List.of()))
                        .isEmpty());
        assertThat(rules.find(group, skewed, List.of())).extracting(Finding::id).containsExactly("hot-shard");
    }
}
