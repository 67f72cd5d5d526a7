package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.budget.Budgets;
import io.github.poolguard.internal.budget.Claim;
import io.github.poolguard.internal.budget.Fleet;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Puts a budget into words. */
public final class BudgetFindings {

    static final String POOLER =
            "PgBouncer in transaction mode also fits many clients into few connections, but breaks SET,"
                    + " session advisory locks, LISTEN and temporary tables. It also needs prepareThreshold=0 in the driver,"
                    + " or PgBouncer 1.21 or later with max_prepared_statements above 0.";

    private BudgetFindings() {}

    /** The findings for all servers. A fault of our own on one is also logged. */
    public static List<Finding> of(Budgets budgets, Consumer<Throwable> faultLog) {
        List<Finding> findings = new ArrayList<>();
        for (Budgets.Server server : budgets.servers()) {
            Throwable fault = server.fault();
            if (fault != null) {
                findings.add(Faults.onServer(server.name(), "work out the budget", fault, faultLog));
            } else {
                server.claims()
                        .forEach(each -> find(each, budgets.sizeThatFits(each)).ifPresent(findings::add));
                Budgets.Judged any = server.claims().get(0);
                aboveConfigured(any.claim(), any.fleet()).ifPresent(findings::add);
            }
        }
        return findings;
    }

    /** The exceeded budgets that are set to stop start-up. They go by the configured replicas, never by what is seen on the server. */
    public static List<Finding> fatal(Budgets budgets) {
        return budgets.servers().stream()
                .flatMap(server -> server.claims().stream())
                .filter(Budgets.Judged::mayStopStartUp)
                .map(Budgets.Judged::asConfigured)
                .flatMap(each -> find(each, each.sizeThatFits()).stream())
                .filter(FindingKind.BUDGET_EXCEEDED::is)
                .toList();
    }

    private static Optional<Finding> find(Budgets.Judged judged, int size) {
        Budget budget = judged.budget();
        if (budget.status() == Budget.Status.FITS) {
            return Optional.empty();
        }
        if (budget.status() == Budget.Status.UNKNOWN) {
            return Optional.of(unknown(budget));
        }
        boolean now = budget.status() == Budget.Status.EXCEEDED;
        FindingBuilder finding = now
                ? finding(budget, FindingKind.BUDGET_EXCEEDED, Severity.CRITICAL)
                : finding(budget, FindingKind.BUDGET_EXCEEDED_DURING_ROLLOUT, Severity.WARNING);
        if (judged.isFullBeyondItsSum()) {
            return Optional.of(
                    finding.say(
                            "There is no room left under the limit of " + limit(budget) + ": it refuses "
                                    + (now
                                            ? "this application's connections"
                                            : "a further login, and would refuse a new replica's")
                                    + "; raise the limit, or have fewer connections.",
                            "The probe is refused too, so it cannot see the limit or who uses it. Look at the server's sessions as an administrator."));
        }
        return Optional.of(exceeded(
                judged,
                size,
                finding,
                now
                        ? sum(budget)
                        : "A rollout needs " + budget.requiredDuringRollout() + " connections (" + budget.required()
                                + " otherwise"
                                + (budget.undeclaredClients() > 0
                                        ? ", " + budget.undeclaredClients() + " of them undeclared clients'"
                                        : "")
                                + ")"));
    }

    /** Catches an autoscaler that has gone past the configured count. */
    private static Optional<Finding> aboveConfigured(Claim claim, Fleet fleet) {
        Budget.ObservedReplicas observed = claim.seen().replicas();
        Integer configured = fleet.replicas();
        if (observed == null
                || configured == null
                || observed.replicas() <= fleet.surge().withSurge(configured)) {
            return Optional.empty();
        }
        // Declared clients may be what the estimate is seeing.
        boolean doubtful = observed.estimate() && !fleet.otherClients().isEmpty();
        return Optional.of(new FindingBuilder(
                        FindingKind.REPLICAS_ABOVE_CONFIGURED, doubtful ? Severity.INFO : Severity.WARNING)
                .server(claim.server())
                .evidence("configured", configured)
                .evidence("observed", observed.replicas())
                .evidence("estimate", observed.estimate())
                .property("poolguard.budget.replicas", observed.replicas())
                .say(
                        (observed.estimate() ? "An estimated " : "") + observed.replicas()
                                + " instances are connected to " + claim.server() + ", and the budget is set for "
                                + configured + "; cap the autoscaler or correct the setting.",
                        "Set it to the autoscaler's maximum, which is at least this."
                                + (observed.estimate()
                                        ? " NAT, sidecars and shared roles distort the estimate; poolguard.tag-connections makes it exact."
                                        : "")));
    }

    private static String sum(Budget budget) {
        Budget.ObservedReplicas observed = budget.observed();
        String seen = budget.replicasSource() != Budget.ReplicasSource.OBSERVED
                ? ""
                : observed != null && observed.estimate() ? " (estimated)" : " (observed)";
        long declared = budget.otherClients() - budget.undeclaredClients();
        return Words.count(Objects.requireNonNullElse(budget.replicas(), 1), "replica") + seen + " x "
                + budget.perReplica() + " connections"
                + (budget.spreadOver() == null ? "" : " (spread over " + budget.spreadOver() + " servers)")
                + (declared > 0 ? " + " + declared + " for other clients" : "")
                + (budget.undeclaredClients() > 0 ? " + " + budget.undeclaredClients() + " of undeclared clients" : "")
                + " = "
                + budget.required();
    }

    private static String limit(Budget budget) {
        return switch (budget.scope()) {
            case SERVER -> budget.server();
            case DATABASE -> named("database", budget);
            case ROLE -> named("role", budget);
            case POOLER ->
                "the pooler at " + budget.server() + (budget.name() == null ? "" : " (" + budget.name() + ")");
        };
    }

    private static String named(String what, Budget budget) {
        return (budget.name() == null ? "the pool's " + what : what + " '" + budget.name() + "'") + " on "
                + budget.server();
    }

    private static FindingBuilder finding(Budget budget, FindingKind kind, Severity severity) {
        return new FindingBuilder(kind, severity)
                .server(budget.server())
                .evidence("scope", budget.scope().name())
                .evidence("usable", budget.usable())
                .evidence("undeclaredClients", budget.undeclaredClients() > 0 ? budget.undeclaredClients() : null)
                .evidence("required", budget.required())
                .evidence("requiredDuringRollout", budget.requiredDuringRollout())
                .evidence("maxReplicas", budget.maxReplicas())
                .evidence("maxPerReplica", budget.maxPerReplica());
    }

    private static Finding exceeded(Budgets.Judged judged, int size, FindingBuilder finding, String need) {
        Budget budget = judged.budget();
        String propertyPrefix = judged.propertyPrefix();
        String strangers = budget.undeclaredClients() == 0
                ? ""
                : "See who else is connected under 'budgets', and declare those that belong there in poolguard.budget.other-clients. ";
        if (budget.perReplica() == 0) {
            return finding.say(
                    "PgBouncer may open " + budget.poolerCeiling() + " connections (" + budget.required()
                            + " with other clients), and " + limit(budget) + " allows " + budget.usable()
                            + "; lower its pool_size.",
                    strangers
                            + "Lower pool_size and reserve_pool_size in pgbouncer.ini, or cap them with max_db_connections.");
        }

        int replicas = Objects.requireNonNullElse(budget.maxReplicas(), 0);
        List<String> ways = new ArrayList<>();
        if (size >= Math.max(1, budget.pools().size())) {
            ways.add(budget.pools().size() > 1 ? "cut the pools to " + size + " in all" : "cut the pool to " + size);
            if (propertyPrefix != null) {
                finding.property(propertyPrefix + "." + HikariSettings.MAXIMUM_POOL_SIZE, size);
            }
        }
        if (replicas > 0) {
            ways.add("run at most " + Words.count(replicas, "replica"));
        }
        if (budget.undeclaredClients() > 0 && !ways.isEmpty()) {
            ways.add("have the undeclared clients use fewer");
        }
        String way =
                ways.isEmpty() ? "raise the limit, or have fewer pools or other clients" : String.join(" or ", ways);
        return finding.say(
                need + ", and " + limit(budget) + " allows " + budget.usable() + "; " + way + ".",
                strangers + "To fit during a rollout too, " + way + "."
                        + (budget.scope() == Budget.Scope.POOLER
                                ? " Or raise the limit in the pooler."
                                : judged.kind().mayBeBehindPgBouncer() ? " " + POOLER : ""));
    }

    private static Finding unknown(Budget budget) {
        FindingBuilder finding =
                finding(budget, FindingKind.BUDGET_UNKNOWN, Severity.INFO).evidence("reason", budget.reason());
        String summary = "It is not known whether the pools fit " + limit(budget) + ": " + budget.reason();
        if (budget.maxReplicas() != null) {
            return finding.say(
                    summary + "; there is room for " + Words.count(budget.maxReplicas(), "replica") + ".",
                    "Set poolguard.budget.replicas to the most replicas that the autoscaler may run.");
        }
        return finding.say(
                summary + ".",
                budget.scope() == Budget.Scope.POOLER
                        ? "Give Pool Guard PgBouncer's console with poolguard.pgbouncer.username and poolguard.pgbouncer.password, or set poolguard.budget.max-connections to the proxy's client limit. If the proxy does not pool, set poolguard.budget.direct=true."
                        : "If the server cannot be read, set poolguard.budget.max-connections to the connections that it allows.");
    }
}
