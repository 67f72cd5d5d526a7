package io.github.poolguard.report;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.budget.Claim;
import io.github.poolguard.budget.Fleet;
import io.github.poolguard.diagnosis.BudgetFindings;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.server.ServerReading;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts pools under the limits that they share, and judges each limit. */
final class Budgets {

    private static final int MAX_APPLICATIONS = 20;

    private static final Comparator<Budget> WORST_FIRST = Comparator.comparing(Budget::status)
            .thenComparingDouble(
                    budget -> budget.usable() == null ? 0 : (double) budget.perReplica() / Math.max(1, budget.usable()))
            .reversed();

    private record LimitKey(Budget.Scope scope, @Nullable String name) {}

    private final Settings settings;
    private final long now;
    private final List<Budget> budgets = new ArrayList<>();
    private final Map<String, Integer> spare = new HashMap<>();
    private final Set<String> exceeded = new HashSet<>();
    private final Map<String, String> servers = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    Budgets(List<Member> members, Settings settings, long now) {
        this.settings = settings;
        this.now = now;
        // The newest reading through an address speaks for all its pools, as an idle one has not seen a failover.
        Map<String, ServerSight> newest = new HashMap<>();
        members.stream()
                .filter(member -> member.sight().reading() != null)
                .forEach(member ->
                        newest.merge(member.server(), member.sight(), (a, b) -> a.readAt() >= b.readAt() ? a : b));
        Map<String, List<Member>> byServer = new LinkedHashMap<>();
        for (Member member : members) {
            ServerReading reading =
                    newest.getOrDefault(member.server(), member.sight()).reading();
            String key = reading == null || reading.proxied() ? member.server() : reading.identity();
            byServer.computeIfAbsent(key, any -> new ArrayList<>()).add(member);
        }
        byServer.values().forEach(this::addServer);
        budgets.sort(WORST_FIRST);
    }

    List<Budget> all() {
        return List.copyOf(budgets);
    }

    List<Finding> findings() {
        return findings;
    }

    /** The name that a pool's server goes by in the report: the first of its addresses. */
    String serverOf(Member member) {
        return servers.getOrDefault(member.name(), member.server());
    }

    @Nullable
    Integer largestThatFits(Member member) {
        Integer room = spare.get(member.name());
        return room == null ? null : Math.max(0, member.size() + room);
    }

    boolean isExceeded(Member member) {
        return exceeded.contains(member.name());
    }

    private void addServer(List<Member> members) {
        String server = members.get(0).server();
        members.forEach(member -> servers.put(member.name(), server));
        Fleet fleet = settings.fleetFor(members.stream()
                .flatMap(member -> Stream.of(member.server(), member.name()))
                .toList());
        ServerSight sight = newest(members);
        ServerReading reading = sight.reading();
        if (reading == null || reading.proxied()) {
            String reason = reading == null
                    ? sight.problem()
                    : "a proxy or pooler stands before the server, and its limits have not been read";
            add(
                    new Claim(
                            server,
                            reading == null ? Budget.Scope.SERVER : Budget.Scope.POOLER,
                            null,
                            fleet.maxConnections(),
                            0,
                            size(members),
                            fleet.otherClientsUnder(Budget.Scope.SERVER, null),
                            names(members),
                            null,
                            null,
                            null,
                            fleet.maxConnections() == null ? reason : null),
                    fleet,
                    members);
            return;
        }
        Map<LimitKey, List<Member>> byLimit = new LinkedHashMap<>();
        byLimit.put(new LimitKey(Budget.Scope.SERVER, null), members);
        for (Member member : members) {
            ServerReading own = member.sight().reading();
            if (own != null) {
                own.limits().stream()
                        .filter(limit -> limit.scope() != Budget.Scope.SERVER)
                        .forEach(limit -> byLimit.computeIfAbsent(
                                        new LimitKey(limit.scope(), limit.name()), any -> new ArrayList<>())
                                .add(member));
            }
        }
        byLimit.forEach((key, subject) -> addLimit(server, key, subject, fleet));
    }

    private void addLimit(String server, LimitKey key, List<Member> members, Fleet fleet) {
        ServerSight sight = newest(members);
        ServerReading reading = Objects.requireNonNull(sight.reading());
        ServerReading.Limit limit = reading.limits().stream()
                .filter(each -> each.scope() == key.scope())
                .findFirst()
                .orElseThrow();
        Integer configured = key.scope() == Budget.Scope.SERVER ? fleet.maxConnections() : null;
        // A configured limit can claim less of a shared server, but never more than the server gives.
        boolean lower = configured != null && configured < limit.maximum() - limit.reserved();
        boolean stale = sight.problem() != null;
        add(
                new Claim(
                        server,
                        key.scope(),
                        key.name(),
                        lower ? configured : Integer.valueOf(limit.maximum()),
                        lower ? 0 : limit.reserved(),
                        size(members),
                        fleet.otherClientsUnder(key.scope(), key.name()),
                        names(members),
                        null,
                        connected(reading, key.scope()),
                        stale ? Math.round(sight.readingAge(now)) : null,
                        sight.problem()),
                fleet,
                members);
    }

    private void add(Claim claim, Fleet fleet, List<Member> members) {
        Budget budget = claim.judge(fleet.replicas(), fleet.surge());
        budgets.add(budget);
        BudgetFindings.find(budget, members.size() == 1 ? members.get(0).propertyPrefix() : null)
                .ifPresent(findings::add);
        Integer most = budget.maxPerReplica();
        for (Member member : members) {
            if (most != null) {
                spare.merge(member.name(), most - budget.perReplica(), Math::min);
            }
            if (budget.status() == Budget.Status.EXCEEDED) {
                exceeded.add(member.name());
            }
        }
    }

    private static @Nullable Map<String, Integer> connected(ServerReading reading, Budget.Scope scope) {
        Map<String, Integer> all = new TreeMap<>();
        reading.clientsUnder(scope)
                .forEach(clients -> all.merge(
                        clients.application().isEmpty() ? "(unnamed)" : clients.application(),
                        clients.count(),
                        Integer::sum));
        Map<String, Integer> largest = new LinkedHashMap<>();
        all.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .forEach(entry -> largest.merge(
                        largest.size() < MAX_APPLICATIONS ? entry.getKey() : "(others)",
                        entry.getValue(),
                        Integer::sum));
        return all.isEmpty() && !reading.unknown().isEmpty() ? null : Collections.unmodifiableMap(largest);
    }

    private static ServerSight newest(List<Member> members) {
        return members.stream()
                .map(Member::sight)
                .max(Comparator.comparingLong(ServerSight::readAt).thenComparingLong(ServerSight::triedAt))
                .orElseThrow();
    }

    private static int size(List<Member> members) {
        return (int) Math.min(
                Integer.MAX_VALUE, members.stream().mapToLong(Member::size).sum());
    }

    private static List<String> names(List<Member> members) {
        return members.stream().map(Member::name).toList();
    }
}
