package io.github.poolguard.report;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.budget.Claim;
import io.github.poolguard.budget.Fleet;
import io.github.poolguard.diagnosis.BudgetFindings;
import io.github.poolguard.diagnosis.Faults;
import io.github.poolguard.server.ServerReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts pools by the server that they really reach, and judges each claim on it. Immutable once built. */
final class Budgets {

    /** A claim, with the settings that it was judged by. */
    record Judged(Claim claim, Fleet fleet) {}

    static final Comparator<Budget> WORST_FIRST = Comparator.comparing(Budget::status)
            .thenComparingDouble(budget -> budget.usable() == null
                    ? 0
                    : (double) Objects.requireNonNullElse(budget.required(), (long) budget.perReplica())
                            / Math.max(1, budget.usable()))
            .reversed();

    private final List<Budget> budgets = new ArrayList<>();
    private final List<Judged> judged = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final List<Finding> fatal = new ArrayList<>();
    private final Map<String, Integer> spare = new HashMap<>();
    private final Set<String> exceeded = new HashSet<>();
    private final Map<String, String> servers = new HashMap<>();

    /** Those of no pools. */
    Budgets() {}

    Budgets(List<Member> members, Settings settings, long now, Faults faults) {
        Map<String, String> identities = new HashMap<>();
        members.forEach(member -> Optional.ofNullable(member.sight().reading())
                .ifPresent(reading -> identities.put(member.server(), reading.identity())));
        Map<String, Member> byName =
                members.stream().collect(Collectors.toMap(Member::name, member -> member, (first, second) -> first));
        Map<String, Integer> namesakes = new HashMap<>();
        Predicate<Member> proxied = Member.proxiedAmong(members);
        // A pool that has not been read yet is taken to reach the same server as the others at its address.
        Member.group(
                        members,
                        member -> Optional.ofNullable(member.sight().reading())
                                .map(ServerReading::identity)
                                .orElseGet(() -> identities.getOrDefault(member.server(), member.server())))
                .values()
                .forEach(sharing -> {
                    String address = sharing.stream()
                            .filter(proxied.negate())
                            .findFirst()
                            .orElse(sharing.get(0))
                            .server();
                    // One list of hosts can lead one pool to the primary and another to its replica.
                    int number = namesakes.merge(address, 1, Integer::sum);
                    String server = number == 1 ? address : address + " (" + number + ")";
                    sharing.forEach(
                            member -> servers.put(member.name(), proxied.test(member) ? member.server() : server));
                    Fleet fleet = settings.fleetFor(Member.aliases(sharing));
                    int before = budgets.size();
                    faults.run("work out the budget", () -> {
                        List<Claim> claims =
                                new ServerClaims(server, sharing, fleet, settings.poolerInstances(), now).claims();
                        claims.forEach(claim -> judge(claim, fleet, byName));
                        BudgetFindings.aboveConfigured(claims.get(0), fleet).ifPresent(findings::add);
                    });
                    faults.take(null, server).ifPresent(fault -> {
                        findings.add(fault);
                        budgets.subList(before, budgets.size()).clear();
                        budgets.add(unknown(server, sharing, fleet));
                    });
                });
        budgets.sort(WORST_FIRST);
    }

    private static Budget unknown(String server, List<Member> sharing, Fleet fleet) {
        Claim.Limit limit = new Claim.Limit(null, null, 0, null, null, "Pool Guard met a fault of its own");
        return new Claim(
                        server,
                        Budget.Scope.SERVER,
                        null,
                        limit,
                        Member.size(sharing),
                        0,
                        0,
                        Member.names(sharing),
                        null)
                .judge(fleet.replicas(), fleet.surge());
    }

    /** Whether these would come out differently from the same readings: they show an age, or met a fault. */
    boolean areProvisional() {
        return budgets.stream().anyMatch(budget -> budget.staleSeconds() != null)
                || findings.stream().anyMatch(finding -> finding.id().equals(Faults.ID));
    }

    private void judge(Claim claim, Fleet fleet, Map<String, Member> members) {
        Budget budget = claim.judge(fleet.replicas(), fleet.surge());
        budgets.add(budget);
        judged.add(new Judged(claim, fleet));
        String prefix = claim.pools().size() == 1
                ? Objects.requireNonNull(members.get(claim.pools().get(0))).propertyPrefix()
                : null;
        BudgetFindings.find(budget, prefix).ifPresent(findings::add);
        if (fleet.failWhenExceeded() && fleet.replicas() != null) {
            Budget configured = claim.unobserved().judge(fleet.replicas(), fleet.surge());
            if (configured.status() == Budget.Status.EXCEEDED) {
                BudgetFindings.find(configured, prefix).ifPresent(fatal::add);
            }
        }
        Integer most = budget.maxPerReplica();
        if (most != null) {
            claim.pools().forEach(pool -> spare.merge(pool, most - budget.perReplica(), Math::min));
        }
        if (budget.status() == Budget.Status.EXCEEDED) {
            exceeded.addAll(claim.pools());
        }
    }

    List<Budget> all() {
        return List.copyOf(budgets);
    }

    List<Judged> claimsOf(String pool) {
        return judged.stream()
                .filter(each -> each.claim().pools().contains(pool))
                .toList();
    }

    List<Finding> findings() {
        return findings;
    }

    /** The exceeded budgets that are set to stop start-up. */
    List<Finding> fatal() {
        return fatal;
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
}
