package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.support.SafeText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out what the pools on one server ask of each of its limits, and of any pooler on the way. */
final class ServerClaims {

    /** The largest are listed, and the rest summed. */
    private static final int MAX_APPLICATIONS = 20;

    private record LimitKey(Budget.Scope scope, @Nullable String name) {}

    private final String server;
    private final List<BudgetedPool> pools;
    private final Predicate<BudgetedPool> proxied;
    private final Fleet fleet;
    private final int poolers;
    private final long now;
    private final Budget.@Nullable ObservedReplicas observed;
    private final List<Claim> claims = new ArrayList<>();

    ServerClaims(String server, List<BudgetedPool> pools, Fleet fleet, int poolers, long now) {
        this.server = server;
        this.pools = pools;
        this.proxied = BudgetedPool.proxiedAmong(pools);
        this.fleet = fleet;
        this.poolers = poolers;
        this.now = now;
        this.observed = Replicas.of(pools);
    }

    List<Claim> claims() {
        BudgetedPool.group(pools.stream().filter(proxied).toList(), BudgetedPool::server)
                .forEach(this::addPooler);
        // Without its console, what a proxy asks of the server is unknown: replicas x pool would be a false alarm.
        List<BudgetedPool> reaching = pools.stream()
                .filter(pool -> !proxied.test(pool) || pool.view().pooler() != null)
                .toList();
        if (reaching.isEmpty()) {
            return claims;
        }
        ServerView view = BudgetedPool.newest(reaching);
        if (view.reading() == null) {
            // The first look may find a pooler or a lower limit, and until then a configured one proves nothing.
            Integer configured = view.pending() ? null : fleet.maxConnections();
            claims.add(claim(
                    new LimitKey(Budget.Scope.SERVER, null), reaching, Claim.Limit.given(configured, view.problem())));
            return claims;
        }
        Map<LimitKey, List<BudgetedPool>> byLimit = new LinkedHashMap<>();
        byLimit.put(new LimitKey(Budget.Scope.SERVER, null), reaching);
        for (BudgetedPool pool : reaching) {
            ServerReading own = pool.view().reading();
            if (own != null) {
                own.limits().stream()
                        .filter(limit -> limit.scope() != Budget.Scope.SERVER)
                        .forEach(limit -> byLimit.computeIfAbsent(
                                        new LimitKey(limit.scope(), limit.name()), any -> new ArrayList<>())
                                .add(pool));
            }
        }
        byLimit.forEach(
                (key, subject) -> claims.add(claim(key, subject, limit(key.scope(), BudgetedPool.newest(subject)))));
        return claims;
    }

    private Claim.Limit limit(Budget.Scope scope, ServerView view) {
        ServerReading reading = Objects.requireNonNull(view.reading());
        ServerReading.Limit limit = reading.limits().stream()
                .filter(each -> each.scope() == scope)
                .findFirst()
                .orElse(null);
        Integer configured = scope == Budget.Scope.SERVER ? fleet.maxConnections() : null;
        String serverId = Integer.toHexString(reading.identity().hashCode());
        if (limit == null) {
            return new Claim.Limit(
                    serverId,
                    configured,
                    0,
                    null,
                    null,
                    configured == null ? "the server states no connection limit" : null);
        }
        // A configured limit can claim less of a shared server, but never more than the server gives.
        int usable = Math.min(limit.maximum() - limit.reserved(), configured == null ? Integer.MAX_VALUE : configured);
        boolean lowered = usable < limit.maximum() - limit.reserved();
        List<ServerReading.Clients> clients = reading.clientsUnder(scope);
        return new Claim.Limit(
                serverId,
                lowered ? usable : limit.maximum(),
                lowered ? 0 : limit.reserved(),
                clients.isEmpty() && !reading.unknown().isEmpty() ? null : connected(clients),
                view.problem() == null ? null : Math.round(view.readingAge(now)),
                view.problem());
    }

    private Claim claim(LimitKey key, List<BudgetedPool> subject, Claim.Limit limit) {
        Map<String, Long> ceilings = new HashMap<>();
        for (BudgetedPool pool : subject) {
            PoolerReading pooler = pool.view().pooler();
            if (pooler != null) {
                ceilings.merge(pool.server(), poolers * pooler.ceilings().getOrDefault(key.scope(), 0L), Math::max);
            }
        }
        return new Claim(
                server,
                key.scope(),
                key.name(),
                limit,
                BudgetedPool.size(subject.stream().filter(proxied.negate()).toList()),
                fleet.otherClientsUnder(key.scope(), key.name()),
                ceilings.values().stream().mapToLong(Long::longValue).sum(),
                BudgetedPool.names(subject),
                observed);
    }

    private void addPooler(String address, List<BudgetedPool> through) {
        List<BudgetedPool> read =
                through.stream().filter(pool -> pool.view().pooler() != null).toList();
        long others = fleet.otherClientsUnder(Budget.Scope.POOLER, null);
        if (read.isEmpty()) {
            String reason = Objects.requireNonNullElse(
                    BudgetedPool.newest(through).problem(),
                    "a proxy or pooler stands before the server, and its limits have not been read");
            claims.add(new Claim(
                    address,
                    Budget.Scope.POOLER,
                    null,
                    Claim.Limit.given(fleet.maxConnections(), reason),
                    BudgetedPool.size(through),
                    others,
                    0,
                    BudgetedPool.names(through),
                    observed));
            return;
        }
        Map<PoolerReading, List<BudgetedPool>> byPair = new LinkedHashMap<>();
        BudgetedPool.group(read, pool -> pooler(pool).pair())
                .values()
                .forEach(pair -> byPair.put(pooler(pair.get(0)), pair));
        claims.add(new Claim(
                address,
                Budget.Scope.POOLER,
                "max_client_conn",
                new Claim.Limit(
                        null,
                        poolers * pooler(read.get(0)).maxClients(),
                        0,
                        connected(byPair.keySet().stream()
                                .flatMap(pair -> pair.clients().stream())
                                .toList()),
                        null,
                        null),
                BudgetedPool.size(through),
                others,
                0,
                BudgetedPool.names(through),
                observed));
        byPair.forEach((pair, users) -> {
            if (pair.sessionMode()) {
                claims.add(new Claim(
                        address,
                        Budget.Scope.POOLER,
                        "pool_size of " + SafeText.label(pair.pair()),
                        new Claim.Limit(
                                null, poolers * pair.serverPoolSize(), 0, connected(pair.clients()), null, null),
                        BudgetedPool.size(users),
                        0,
                        0,
                        BudgetedPool.names(users),
                        observed));
            }
        });
    }

    private static PoolerReading pooler(BudgetedPool pool) {
        return Objects.requireNonNull(pool.view().pooler());
    }

    private static Map<String, Integer> connected(List<ServerReading.Clients> clients) {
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
