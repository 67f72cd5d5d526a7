package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.probe.ServerView;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pool, as the budget sees it.
 *
 * @param user that it logs in as, if its settings say
 * @param refused whether a limit is keeping the pool itself from connecting
 * @param spreadOver how many servers it is spread over, if this is its share on one of them; otherwise 1
 * @param besideOthers whether this JVM has pools that are not watched, whose sessions look like this one's
 */
public record BudgetedPool(
        String name,
        Address address,
        @Nullable String user,
        int size,
        int spreadOver,
        boolean refused,
        ServerView view,
        @Nullable String propertyPrefix,
        boolean besideOthers) {

    public String server() {
        return address.server();
    }

    /** Itself, or an even share of it for each server that its driver spreads it over. */
    Stream<BudgetedPool> shares() {
        int servers = view.readings().size();
        return servers <= 1 || view.proxied()
                ? Stream.of(this)
                : view.readings().stream()
                        .map(reading -> new BudgetedPool(
                                name,
                                address,
                                user,
                                share(size, servers),
                                servers,
                                refused,
                                view.only(reading),
                                propertyPrefix,
                                besideOthers));
    }

    static int share(int size, int servers) {
        return (int) Math.ceil((double) size / servers);
    }

    /** The kind of limit that turned the latest login away, if one did. */
    Budget.@Nullable Scope refusedUnder() {
        Refusal refusal = view.refusal();
        return refusal == null ? null : refusal.limit();
    }

    /** Whether some of its hosts have not answered, and so their share has been laid on the rest. */
    boolean lacksAHost() {
        return spreadOver < address.balancedHosts();
    }

    static ServerView newest(List<BudgetedPool> pools) {
        return pools.stream()
                .map(BudgetedPool::view)
                .max(Comparator.comparingLong(ServerView::readAt).thenComparingLong(ServerView::triedAt))
                .orElseThrow();
    }

    /** Tells which go through a proxy or pooler. One that has not been read is taken to do as the others with its destination. */
    static Predicate<BudgetedPool> proxiedAmong(List<BudgetedPool> pools) {
        Set<String> proxies = pools.stream()
                .filter(pool -> pool.view().proxied())
                .map(pool -> pool.address().destination())
                .collect(Collectors.toSet());
        return pool -> pool.view().proxied()
                || (pool.view().reading() == null
                        && proxies.contains(pool.address().destination()));
    }

    static int size(List<BudgetedPool> pools) {
        return (int) Math.min(
                Integer.MAX_VALUE, pools.stream().mapToLong(BudgetedPool::size).sum());
    }

    static int spreadOver(List<BudgetedPool> pools) {
        return pools.stream().mapToInt(BudgetedPool::spreadOver).max().orElse(1);
    }

    static List<String> names(List<BudgetedPool> pools) {
        return pools.stream().map(BudgetedPool::name).toList();
    }

    static <K> Map<K, List<BudgetedPool>> group(List<BudgetedPool> pools, Function<BudgetedPool, K> key) {
        return pools.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }
}
