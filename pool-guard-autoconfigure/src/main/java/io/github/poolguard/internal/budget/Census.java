package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.SafeText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the sessions on one server, or at a pooler before it, show of this application's instances and of other clients. */
final class Census {

    /** The largest are listed, and the rest summed. */
    private static final int MAX_APPLICATIONS = 20;

    private final UndeclaredClients undeclared;
    private final Budget.@Nullable ObservedReplicas observed;
    private final int running;

    /** The most instances that the budget counts already. */
    private final long counted;

    Census(List<BudgetedPool> pools, Fleet fleet, UndeclaredClients undeclared) {
        this.undeclared = undeclared;
        this.observed = Replicas.of(pools);
        this.running = observed == null ? 1 : Math.max(1, observed.replicas());
        this.counted =
                Math.max(running, fleet.replicas() == null ? 0 : fleet.surge().withSurge(fleet.replicas()));
    }

    /**
     * The sessions that are not those of these pools, on any instance.
     *
     * @param own how each pool's sessions are known in this list; without that, it is taken to be full on each instance
     */
    OtherSessions besides(
            List<BudgetedPool> pools,
            Function<BudgetedPool, Optional<OwnSessions>> own,
            List<ServerReading.Clients> clients) {
        Map<Optional<OwnSessions>, List<BudgetedPool>> alike = BudgetedPool.group(pools, own);
        OtherSessions others = new OtherSessions(clients);
        alike.forEach((known, same) -> known.ifPresent(ours -> others.less(counted * BudgetedPool.size(same), ours)));
        return others.less(
                (long) running * BudgetedPool.size(alike.getOrDefault(Optional.empty(), List.of())), _ -> true);
    }

    /** With what the latest reading showed under this limit. */
    Claim.Seen seen(Object limit, long readAt, long undeclaredNow, Budget.Scope scope, List<BudgetedPool> refusable) {
        return seen(undeclared.steadied(limit, readAt, undeclaredNow), scope, refusable);
    }

    /** For a limit whose sessions have not been read. */
    Claim.Seen seen(Budget.Scope scope, List<BudgetedPool> refusable) {
        return seen(0, scope, refusable);
    }

    private Claim.Seen seen(long others, Budget.Scope scope, List<BudgetedPool> pools) {
        long readAt =
                pools.stream().mapToLong(pool -> pool.view().readAt()).max().orElse(0);
        // A login that has got in since shows that there is room again.
        List<BudgetedPool> refused = pools.stream()
                .filter(pool -> pool.refusedUnder() == scope
                        && (pool.refused() || pool.view().triedAt() > readAt))
                .toList();
        return new Claim.Seen(
                observed,
                others,
                refused.isEmpty() ? null : refused.get(0).view().refusal(),
                refused.stream().anyMatch(BudgetedPool::refused));
    }

    static Map<String, Integer> byApplication(List<ServerReading.Clients> clients) {
        Map<String, Integer> all = new TreeMap<>();
        clients.forEach(each -> all.merge(
                each.application().isEmpty() ? "(unnamed)" : SafeText.label(each.application()),
                each.count(),
                Integer::sum));
        Map<String, Integer> largest = new LinkedHashMap<>();
        all.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .forEach(entry -> largest.merge(
                        largest.size() < MAX_APPLICATIONS ? entry.getKey() : "(others)",
                        entry.getValue(),
                        Integer::sum));
        return Collections.unmodifiableMap(largest);
    }
}
