package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.probe.ServerView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what the pools on one server ask of each of its limits, and of any pooler on the way. */
final class ServerClaims {

    private record LimitKey(Budget.Scope scope, @Nullable String name) {}

    private static final LimitKey WHOLE_SERVER = new LimitKey(Budget.Scope.SERVER, null);

    private final String server;
    private final List<BudgetedPool> pools;
    private final Predicate<BudgetedPool> proxied;
    private final Fleet fleet;
    private final int poolers;
    private final long now;
    private final Census census;

    ServerClaims(
            String server, List<BudgetedPool> pools, Fleet fleet, int poolers, UndeclaredClients undeclared, long now) {
        this.server = server;
        this.pools = pools;
        this.proxied = BudgetedPool.proxiedAmong(pools);
        this.fleet = fleet;
        this.poolers = poolers;
        this.now = now;
        this.census = new Census(pools, fleet, undeclared);
    }

    List<Claim> claims() {
        List<Claim> claims = new ArrayList<>();
        BudgetedPool.group(
                        pools.stream().filter(proxied).toList(),
                        pool -> pool.address().destination())
                .values()
                .forEach(through -> claims.addAll(new PoolerClaims(through, fleet, poolers, census).claims()));
        // Without its console, what a proxy asks of the server is unknown: replicas x pool would be a false alarm.
        Map<LimitKey, List<BudgetedPool>> byLimit = new LinkedHashMap<>();
        pools.stream()
                .filter(pool -> !proxied.test(pool) || pool.view().pooler() != null)
                .forEach(pool -> limitsOf(pool)
                        .forEach(key -> byLimit.computeIfAbsent(key, _ -> new ArrayList<>())
                                .add(pool)));
        byLimit.forEach((key, subject) -> claims.add(claim(key, subject)));
        return claims;
    }

    /** Those that the server has stated, and one that it has shown by refusing a login. */
    private static Stream<LimitKey> limitsOf(BudgetedPool pool) {
        ServerReading reading = pool.view().reading();
        Stream<LimitKey> stated = reading == null
                ? Stream.empty()
                : reading.limits().stream().map(limit -> new LimitKey(limit.scope(), limit.name()));
        Budget.Scope refusing = pool.refusedUnder();
        LimitKey shown = refusing == Budget.Scope.ROLE
                ? new LimitKey(refusing, reading == null ? pool.user() : reading.role())
                : refusing == Budget.Scope.DATABASE
                        ? new LimitKey(refusing, reading == null ? null : reading.database())
                        : WHOLE_SERVER;
        return Stream.concat(Stream.of(WHOLE_SERVER, shown), stated).distinct();
    }

    private Claim claim(LimitKey key, List<BudgetedPool> subject) {
        ServerView view = BudgetedPool.newest(subject);
        ServerReading reading = view.reading();
        Integer configured = key.scope() == Budget.Scope.SERVER ? fleet.maxConnections() : null;
        if (reading == null) {
            // The first look may find a pooler or a lower limit, and until then a configured one proves nothing.
            return claim(
                    key,
                    subject,
                    Claim.Limit.given(view.pending() ? null : configured, view.problem()),
                    census.seen(key.scope(), subject));
        }
        String serverId = Integer.toHexString(reading.identity().hashCode());
        ServerReading.Limit limit = reading.limits().stream()
                .filter(each -> each.scope() == key.scope())
                .findFirst()
                .orElse(null);
        if (limit == null) {
            return claim(
                    key,
                    subject,
                    new Claim.Limit(
                            serverId,
                            configured,
                            0,
                            null,
                            null,
                            configured == null ? "the server states no connection limit" : null),
                    census.seen(key.scope(), subject));
        }
        // A configured limit can claim less of a shared server, but never more than the server gives.
        int unclaimed = configured == null ? 0 : Math.max(0, limit.maximum() - limit.reserved() - configured);
        List<ServerReading.Clients> clients = reading.clientsUnder(key.scope());
        return claim(
                key,
                subject,
                new Claim.Limit(
                        serverId,
                        unclaimed > 0 ? configured : (Integer) limit.maximum(),
                        unclaimed > 0 ? 0 : limit.reserved(),
                        clients.isEmpty() && !reading.unknown().isEmpty() ? null : Census.byApplication(clients),
                        view.problem() == null ? null : Math.round(view.readingAge(now)),
                        view.problem()),
                census.seen(
                        List.of(reading.identity(), key),
                        view.readAt(),
                        Math.max(0, undeclared(key, subject, reading) - unclaimed),
                        key.scope(),
                        subject));
    }

    private long undeclared(LimitKey key, List<BudgetedPool> subject, ServerReading reading) {
        List<ServerReading.Clients> clients = reading.clientsUnder(key.scope());
        boolean showsAllRoles = clients.stream().noneMatch(each -> each.role().isEmpty());
        long others = census.besides(
                        direct(subject),
                        pool -> Optional.ofNullable(pool.view().reading())
                                .filter(own -> showsAllRoles || own.role().equals(reading.role()))
                                .map(OwnSessions::onServer),
                        clients)
                .lessDeclared(fleet.declaredUnder(key.scope(), key.name()))
                .count();
        // Only one pooler's console is read, so the others are taken to be full. A reading leaves out its own session.
        long ofPoolers = overPoolers(
                subject,
                pooler -> pooler.opened().getOrDefault(key.scope(), 0L)
                        + (poolers - 1) * pooler.ceilings().getOrDefault(key.scope(), 0L));
        return others - Math.max(0, ofPoolers - (reading.proxied() ? 1 : 0));
    }

    private List<BudgetedPool> direct(List<BudgetedPool> subject) {
        return subject.stream().filter(proxied.negate()).toList();
    }

    /** Sums a figure that all pools behind one pooler give alike. */
    private static long overPoolers(List<BudgetedPool> subject, ToLongFunction<PoolerReading> figure) {
        Map<String, Long> byPooler = new HashMap<>();
        subject.forEach(pool -> Optional.ofNullable(pool.view().pooler())
                .ifPresent(
                        pooler -> byPooler.merge(pool.address().destination(), figure.applyAsLong(pooler), Math::max)));
        return byPooler.values().stream().mapToLong(Long::longValue).sum();
    }

    private Claim claim(LimitKey key, List<BudgetedPool> subject, Claim.Limit limit, Claim.Seen seen) {
        return new Claim(
                server,
                key.scope(),
                key.name(),
                limit,
                BudgetedPool.size(direct(subject)),
                fleet.otherClientsUnder(key.scope(), key.name()),
                poolers * overPoolers(subject, pooler -> pooler.ceilings().getOrDefault(key.scope(), 0L)),
                BudgetedPool.names(subject),
                BudgetedPool.spreadOver(subject),
                seen);
    }
}
