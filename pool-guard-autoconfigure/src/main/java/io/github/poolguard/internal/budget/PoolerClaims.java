package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.probe.ServerView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what the pools that go through one proxy or pooler ask of its own limits. */
record PoolerClaims(List<BudgetedPool> through, Fleet fleet, int poolers, Census census) {

    List<Claim> claims() {
        Map<String, List<BudgetedPool>> byLimit = new LinkedHashMap<>();
        for (BudgetedPool pool : through) {
            limits(pool.view())
                    .forEach(limit -> byLimit.computeIfAbsent(limit.name(), _ -> new ArrayList<>())
                            .add(pool));
        }
        if (byLimit.isEmpty()) {
            return List.of(unread());
        }
        // That one counts the pools that have not been read, too.
        byLimit.replace(PoolerReading.ALL_CLIENTS, through);
        return byLimit.entrySet().stream()
                .map(each -> claim(each.getKey(), each.getValue()))
                .toList();
    }

    private static List<PoolerReading.ClientLimit> limits(ServerView view) {
        return view.pooler() == null ? List.of() : view.pooler().clientLimits();
    }

    private Claim unread() {
        boolean seen = through.stream().anyMatch(pool -> pool.view().hasSeenProxy());
        String reason = Objects.requireNonNullElse(
                BudgetedPool.newest(through).problem(),
                seen
                        ? "a proxy or pooler stands before the server, and its limits have not been read"
                        : "the driver hides its session's id, so a pooler on the way cannot be ruled out; if there is none, set poolguard.budget.direct=true");
        Budget.Scope scope = seen ? Budget.Scope.POOLER : Budget.Scope.SERVER;
        return claim(
                scope,
                null,
                Claim.Limit.given(fleet.maxConnections(), reason),
                through,
                fleet.declaredUnder(scope, null),
                census.seen(scope, through));
    }

    private Claim claim(String name, List<BudgetedPool> subject) {
        ServerView view = subject.stream()
                .map(BudgetedPool::view)
                .filter(each -> each.pooler() != null)
                .max(Comparator.comparingLong(ServerView::triedAt))
                .orElseThrow();
        PoolerReading.ClientLimit limit = limits(view).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        List<Fleet.OtherClient> declared = fleet.declared(true, limit.user(), limit.database());
        // The console is that of one process, and each of the others is taken to have as many clients.
        List<ServerReading.Clients> clients =
                limit.clients().stream().map(each -> each.times(poolers)).toList();
        long undeclared = census.besides(subject, PoolerClaims::own, clients)
                .lessDeclared(declared)
                .count();
        return claim(
                Budget.Scope.POOLER,
                name,
                new Claim.Limit(null, poolers * limit.maximum(), 0, Census.byApplication(limit.clients()), null, null),
                subject,
                declared,
                census.seen(
                        List.of(through.get(0).address().destination(), name),
                        view.triedAt(),
                        undeclared,
                        Budget.Scope.POOLER,
                        List.of()));
    }

    private static Optional<OwnSessions> own(BudgetedPool pool) {
        PoolerReading pooler = pool.view().pooler();
        return pooler == null
                ? Optional.empty()
                : Optional.of(OwnSessions.atPooler(pooler, pool.view().reading()));
    }

    private Claim claim(
            Budget.Scope scope,
            @Nullable String name,
            Claim.Limit limit,
            List<BudgetedPool> subject,
            List<Fleet.OtherClient> declared,
            Claim.Seen seen) {
        return new Claim(
                through.get(0).server(),
                scope,
                name,
                limit,
                BudgetedPool.size(subject),
                Fleet.connections(declared),
                0,
                BudgetedPool.names(subject),
                1,
                seen);
    }
}
