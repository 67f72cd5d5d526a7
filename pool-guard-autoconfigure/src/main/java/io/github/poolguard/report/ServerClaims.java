package io.github.poolguard.report;

import io.github.poolguard.Budget;
import io.github.poolguard.budget.Claim;
import io.github.poolguard.budget.Fleet;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.server.PoolerReading;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.SafeText;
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

    private static final int MAX_APPLICATIONS = 20;

    private record LimitKey(Budget.Scope scope, @Nullable String name) {}

    private final String server;
    private final List<Member> members;
    private final Predicate<Member> proxied;
    private final Fleet fleet;
    private final int poolers;
    private final long now;
    private final Budget.@Nullable ObservedReplicas observed;
    private final List<Claim> claims = new ArrayList<>();

    ServerClaims(String server, List<Member> members, Fleet fleet, int poolers, long now) {
        this.server = server;
        this.members = members;
        this.proxied = Member.proxiedAmong(members);
        this.fleet = fleet;
        this.poolers = poolers;
        this.now = now;
        this.observed = Replicas.of(members);
    }

    List<Claim> claims() {
        Member.group(members.stream().filter(proxied).toList(), Member::server).forEach(this::addPooler);
        // Without its console, what a proxy asks of the server is unknown: replicas x pool would be a false alarm.
        List<Member> reaching = members.stream()
                .filter(member -> !proxied.test(member) || member.sight().pooler() != null)
                .toList();
        if (reaching.isEmpty()) {
            return claims;
        }
        ServerSight sight = Member.newest(reaching);
        if (sight.reading() == null) {
            // The first look may find a pooler or a lower limit, and until then a configured one proves nothing.
            Integer configured = sight.pending() ? null : fleet.maxConnections();
            claims.add(claim(
                    new LimitKey(Budget.Scope.SERVER, null),
                    reaching,
                    new Claim.Limit(null, configured, 0, null, null, configured == null ? sight.problem() : null)));
            return claims;
        }
        Map<LimitKey, List<Member>> byLimit = new LinkedHashMap<>();
        byLimit.put(new LimitKey(Budget.Scope.SERVER, null), reaching);
        for (Member member : reaching) {
            ServerReading own = member.sight().reading();
            if (own != null) {
                own.limits().stream()
                        .filter(limit -> limit.scope() != Budget.Scope.SERVER)
                        .forEach(limit -> byLimit.computeIfAbsent(
                                        new LimitKey(limit.scope(), limit.name()), any -> new ArrayList<>())
                                .add(member));
            }
        }
        byLimit.forEach((key, subject) -> claims.add(claim(key, subject, limit(key.scope(), Member.newest(subject)))));
        return claims;
    }

    private Claim.Limit limit(Budget.Scope scope, ServerSight sight) {
        ServerReading reading = Objects.requireNonNull(sight.reading());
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
                sight.problem() == null ? null : Math.round(sight.readingAge(now)),
                sight.problem());
    }

    private Claim claim(LimitKey key, List<Member> subject, Claim.Limit limit) {
        Map<String, Long> ceilings = new HashMap<>();
        for (Member member : subject) {
            PoolerReading pooler = member.sight().pooler();
            if (pooler != null) {
                ceilings.merge(member.server(), poolers * pooler.ceilings().getOrDefault(key.scope(), 0L), Math::max);
            }
        }
        return new Claim(
                server,
                key.scope(),
                key.name(),
                limit,
                Member.size(subject.stream().filter(proxied.negate()).toList()),
                fleet.otherClientsUnder(key.scope(), key.name()),
                ceilings.values().stream().mapToLong(Long::longValue).sum(),
                Member.names(subject),
                observed);
    }

    private void addPooler(String address, List<Member> through) {
        List<Member> read = through.stream()
                .filter(member -> member.sight().pooler() != null)
                .toList();
        long others = fleet.otherClientsUnder(Budget.Scope.POOLER, null);
        if (read.isEmpty()) {
            String reason = Objects.requireNonNullElse(
                    Member.newest(through).problem(),
                    "a proxy or pooler stands before the server, and its limits have not been read");
            Integer configured = fleet.maxConnections();
            claims.add(new Claim(
                    address,
                    Budget.Scope.POOLER,
                    null,
                    new Claim.Limit(null, configured, 0, null, null, configured == null ? reason : null),
                    Member.size(through),
                    others,
                    0,
                    Member.names(through),
                    observed));
            return;
        }
        Map<PoolerReading, List<Member>> byPair = new LinkedHashMap<>();
        Member.group(read, member -> pooler(member).pair())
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
                Member.size(through),
                others,
                0,
                Member.names(through),
                observed));
        byPair.forEach((pair, users) -> {
            if (pair.sessionMode()) {
                claims.add(new Claim(
                        address,
                        Budget.Scope.POOLER,
                        "pool_size of " + SafeText.label(pair.pair()),
                        new Claim.Limit(
                                null, poolers * pair.serverPoolSize(), 0, connected(pair.clients()), null, null),
                        Member.size(users),
                        0,
                        0,
                        Member.names(users),
                        observed));
            }
        });
    }

    private static PoolerReading pooler(Member member) {
        return Objects.requireNonNull(member.sight().pooler());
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
