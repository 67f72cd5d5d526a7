package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.ServerReading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sorts pools by the server that they really reach, and judges each claim on it. Immutable. */
public final class Budgets {

    static final Comparator<Budget> WORST_FIRST = Comparator.comparing(Budget::status)
            .thenComparingDouble(budget -> budget.usable() == null
                    ? 0
                    : (double) Objects.requireNonNullElse(budget.required(), (long) budget.perReplica())
                            / Math.max(1, budget.usable()))
            .reversed();

    public static final Budgets NONE = new Budgets(List.of(), Map.of());

    /**
     * A claim and the verdict on it.
     *
     * @param propertyPrefix that of its pool, if it has just one and that is bound from properties
     * @param mayStopStartUp whether it is set to, and none of its pools has had a silent host's share laid on the rest
     */
    public record Judged(
            Claim claim,
            Fleet fleet,
            Budget budget,
            @Nullable String propertyPrefix,
            DatabaseKind kind,
            boolean mayStopStartUp) {

        /** Several pools that are spread share the room in no one way, so they are given only what is sure to fit. */
        public int sizeThatFits() {
            return Objects.requireNonNullElse(budget.maxPerReplica(), 0)
                    * (claim.pools().size() == 1 ? claim.spreadOver() : 1);
        }

        /** The verdict by what is configured alone. */
        public Judged asConfigured() {
            Claim configured = claim.with(claim.limit(), claim.perReplica(), Claim.Seen.NOTHING);
            return new Judged(
                    configured,
                    fleet,
                    configured.judge(fleet.replicas(), fleet.surge()),
                    propertyPrefix,
                    kind,
                    mayStopStartUp);
        }

        /** Whether the limit refuses logins although the sum, if there is one, leaves room. */
        public boolean isFullBeyondItsSum() {
            return claim.refusesDespite(budget.usable(), budget.requiredDuringRollout());
        }
    }

    /**
     * The claims on one server.
     *
     * @param fault what was thrown in working them out, in which case there is one, and it is unknown
     */
    public record Server(
            String name, List<Judged> claims, @Nullable Throwable fault) {}

    private final List<Server> servers;
    private final Map<String, String> serverByPool;
    private final Map<String, List<Judged>> claimsByPool = new HashMap<>();
    private final List<Budget> all;

    private Budgets(List<Server> servers, Map<String, String> serverByPool) {
        this.servers = servers;
        this.serverByPool = serverByPool;
        List<Judged> claims =
                servers.stream().flatMap(server -> server.claims().stream()).toList();
        claims.forEach(each -> each.claim()
                .pools()
                .forEach(pool -> claimsByPool
                        .computeIfAbsent(pool, _ -> new ArrayList<>())
                        .add(each)));
        this.all = claims.stream().map(Judged::budget).sorted(WORST_FIRST).toList();
    }

    public static Budgets of(List<BudgetedPool> whole, Fleets fleets, UndeclaredClients undeclared, long now) {
        undeclared.nextRound();
        List<BudgetedPool> pools = whole.stream().flatMap(BudgetedPool::shares).toList();
        Predicate<BudgetedPool> proxied = BudgetedPool.proxiedAmong(pools);
        Map<String, Integer> namesakes = new HashMap<>();
        Map<String, String> serverByPool = new HashMap<>();
        List<Server> servers = new ArrayList<>();
        for (List<BudgetedPool> sharing : byServer(pools)) {
            String address = sharing.stream()
                    .filter(proxied.negate())
                    .findFirst()
                    .orElse(sharing.get(0))
                    .server();
            // One list of hosts can lead one pool to the primary and another to its replica.
            int number = namesakes.merge(address, 1, Integer::sum);
            String name = number == 1 ? address : address + " (" + number + ")";
            sharing.forEach(pool ->
                    serverByPool.put(pool.name(), proxied.test(pool) || pool.spreadOver() > 1 ? pool.server() : name));
            servers.add(server(name, sharing, fleets, undeclared, now));
        }
        return new Budgets(servers, serverByPool);
    }

    /** A pool that has not been read yet reaches the same server as the others with its destination, if there is just one. */
    private static Collection<List<BudgetedPool>> byServer(List<BudgetedPool> pools) {
        Map<String, Set<String>> identities = new HashMap<>();
        pools.forEach(pool -> pool.view()
                .readings()
                .forEach(reading -> identities
                        .computeIfAbsent(pool.address().destination(), _ -> new HashSet<>())
                        .add(reading.identity())));
        return BudgetedPool.group(pools, pool -> {
                    String destination = pool.address().destination();
                    ServerReading reading = pool.view().reading();
                    Set<String> servers = reading == null
                            ? identities.getOrDefault(destination, Set.of())
                            : Set.of(reading.identity());
                    return servers.size() == 1 ? servers.iterator().next() : destination;
                })
                .values();
    }

    private static Server server(
            String name, List<BudgetedPool> pools, Fleets fleets, UndeclaredClients undeclared, long now) {
        Fleet fleet = fleets.of(pools);
        try {
            List<Claim> claims =
                    new ServerClaims(name, pools, fleet, fleets.poolerInstances(), undeclared, now).claims();
            return new Server(
                    name,
                    claims.stream().map(claim -> judge(claim, fleet, pools)).toList(),
                    null);
        } catch (RuntimeException | Error fault) {
            Claim unknown = Claim.onServer(
                    name,
                    Claim.Limit.given(null, "Pool Guard met a fault of its own"),
                    BudgetedPool.size(pools),
                    0,
                    BudgetedPool.names(pools));
            return new Server(name, List.of(judge(unknown, fleet, pools)), fault);
        }
    }

    private static Judged judge(Claim claim, Fleet fleet, List<BudgetedPool> pools) {
        String prefix = pools.stream()
                .filter(pool -> claim.pools().equals(List.of(pool.name())))
                .findFirst()
                .map(BudgetedPool::propertyPrefix)
                .orElse(null);
        return new Judged(
                claim,
                fleet,
                claim.judge(fleet.replicas(), fleet.surge()),
                prefix,
                pools.get(0).address().kind(),
                fleet.failWhenExceeded()
                        && fleet.replicas() != null
                        && pools.stream().noneMatch(BudgetedPool::lacksAHost));
    }

    /** Worst first. */
    public List<Budget> all() {
        return all;
    }

    public List<Server> servers() {
        return servers;
    }

    /** Whether these would come out differently from the same readings: they show an age, or met a fault. */
    public boolean areProvisional() {
        return all.stream().anyMatch(budget -> budget.staleSeconds() != null)
                || servers.stream().anyMatch(server -> server.fault() != null);
    }

    List<Judged> claimsOf(String pool) {
        return claimsByPool.getOrDefault(pool, List.of());
    }

    /** The summed size at which the pools of a claim fit it, and every other limit that just these pools are under. */
    public int sizeThatFits(Judged judged) {
        List<String> pools = judged.claim().pools();
        return claimsOf(pools.get(0)).stream()
                .filter(each ->
                        each.claim().pools().equals(pools) && each.budget().maxPerReplica() != null)
                .mapToInt(Judged::sizeThatFits)
                .min()
                .orElse(0);
    }

    /** The name that a pool's server goes by in the report: the first of its addresses. */
    public String serverOf(BudgetedPool pool) {
        return serverByPool.getOrDefault(pool.name(), pool.server());
    }

    /** The pool's share of the room under the tightest limit, so that all pools can take theirs at once. */
    public @Nullable Integer largestThatFits(BudgetedPool pool) {
        return claimsOf(pool.name()).stream()
                .flatMap(each -> share(pool, each).stream())
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private static Optional<Integer> share(BudgetedPool pool, Judged judged) {
        Budget budget = judged.budget();
        if (judged.isFullBeyondItsSum() && budget.perReplica() > 0) {
            return Optional.of(pool.size());
        }
        if (budget.usable() == null || budget.perReplica() == 0) {
            return Optional.empty();
        }
        // With the replicas unknown there is at least this one, and its successor during a rollout.
        long most = budget.maxPerReplica() != null
                ? budget.maxPerReplica()
                : Math.max(0, budget.usable() - budget.otherClients())
                        / judged.fleet().surge().withSurge(1);
        int share = (int) (most * pool.size() / budget.perReplica());
        // Only a budget that is known to be exceeded is a reason to shrink.
        return Optional.of(budget.status() == Budget.Status.UNKNOWN ? Math.max(pool.size(), share) : share);
    }

    /** Whether each of the pool's limits has been judged for a configured number of replicas. */
    public boolean areKnown(BudgetedPool pool) {
        List<Judged> claims = claimsOf(pool.name());
        return !claims.isEmpty()
                && claims.stream().noneMatch(each -> each.budget().status() == Budget.Status.UNKNOWN);
    }

    public boolean isExceeded(BudgetedPool pool) {
        return claimsOf(pool.name()).stream().anyMatch(each -> each.budget().status() == Budget.Status.EXCEEDED);
    }
}
