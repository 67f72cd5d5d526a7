package io.github.poolguard.internal.budget;

import io.github.poolguard.internal.probe.ServerView;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One pool, as the budget sees it.
 *
 * @param server the address that it connects to
 * @param besideOthers whether this JVM has pools that are not watched, whose sessions look like this one's
 */
public record BudgetedPool(
        String name,
        String server,
        int size,
        ServerView view,
        @Nullable String propertyPrefix,
        boolean besideOthers) {

    static ServerView newest(List<BudgetedPool> pools) {
        return pools.stream()
                .map(BudgetedPool::view)
                .max(Comparator.comparingLong(ServerView::readAt).thenComparingLong(ServerView::triedAt))
                .orElseThrow();
    }

    /** Tells which go through a proxy or pooler. One that has not been read is taken to do as the others at its address. */
    static Predicate<BudgetedPool> proxiedAmong(List<BudgetedPool> pools) {
        Set<String> proxies = pools.stream()
                .filter(pool -> pool.view().proxied())
                .map(BudgetedPool::server)
                .collect(Collectors.toSet());
        return pool -> pool.view().proxied() || (pool.view().reading() == null && proxies.contains(pool.server()));
    }

    static int size(List<BudgetedPool> pools) {
        return (int) Math.min(
                Integer.MAX_VALUE, pools.stream().mapToLong(BudgetedPool::size).sum());
    }

    static List<String> names(List<BudgetedPool> pools) {
        return pools.stream().map(BudgetedPool::name).toList();
    }

    static <K> Map<K, List<BudgetedPool>> group(List<BudgetedPool> pools, Function<BudgetedPool, K> key) {
        return pools.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }
}
