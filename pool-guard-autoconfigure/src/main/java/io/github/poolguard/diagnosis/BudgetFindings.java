package io.github.poolguard.diagnosis;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.budget.Claim;
import io.github.poolguard.budget.Fleet;
import io.github.poolguard.tracking.HikariSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a budget into words. */
public final class BudgetFindings {

    static final String POOLER =
            "PgBouncer in transaction mode also fits many clients into few connections, but breaks SET,"
                    + " session advisory locks, LISTEN and temporary tables.";

    private BudgetFindings() {}

    /**
     * Returns the finding for a budget that does not plainly fit.
     *
     * @param propertyPrefix that of the budget's pool, if it has just one and that is bound from properties
     */
    public static Optional<Finding> find(Budget budget, @Nullable String propertyPrefix) {
        return switch (budget.status()) {
            case FITS -> Optional.empty();
            case UNKNOWN -> Optional.of(unknown(budget));
            case EXCEEDED ->
                Optional.of(exceeded(
                        budget, draft(budget, "budget-exceeded", Severity.CRITICAL), propertyPrefix, sum(budget)));
            case EXCEEDED_DURING_ROLLOUT ->
                Optional.of(exceeded(
                        budget,
                        draft(budget, "budget-exceeded-during-rollout", Severity.WARNING),
                        propertyPrefix,
                        "A rollout needs " + budget.requiredDuringRollout() + " connections (" + budget.required()
                                + " otherwise)"));
        };
    }

    /** Catches an autoscaler that has gone past the configured count. */
    public static Optional<Finding> aboveConfigured(Claim claim, Fleet fleet) {
        Budget.ObservedReplicas observed = claim.observed();
        Integer configured = fleet.replicas();
        if (observed == null
                || configured == null
                || observed.replicas() <= fleet.surge().withSurge(configured)) {
            return Optional.empty();
        }
        // Declared clients may be what the estimate is seeing.
        boolean doubtful = observed.estimate() && !fleet.otherClients().isEmpty();
        return Optional.of(new Draft("replicas-above-configured", doubtful ? Severity.INFO : Severity.WARNING)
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
        return Words.count(Objects.requireNonNullElse(budget.replicas(), 1), "replica") + seen + " x "
                + budget.perReplica() + " connections"
                + (budget.otherClients() > 0 ? " + " + budget.otherClients() + " for other clients" : "") + " = "
                + budget.required();
    }

    private static String limit(Budget budget) {
        return switch (budget.scope()) {
            case SERVER -> budget.server();
            case DATABASE -> "database '" + budget.name() + "' on " + budget.server();
            case ROLE -> "role '" + budget.name() + "' on " + budget.server();
            case POOLER ->
                "the pooler at " + budget.server() + (budget.name() == null ? "" : " (" + budget.name() + ")");
        };
    }

    private static Draft draft(Budget budget, String id, Severity severity) {
        return new Draft(id, severity)
                .server(budget.server())
                .evidence("scope", budget.scope().name())
                .evidence("usable", budget.usable())
                .evidence("required", budget.required())
                .evidence("requiredDuringRollout", budget.requiredDuringRollout())
                .evidence("maxReplicas", budget.maxReplicas())
                .evidence("maxPerReplica", budget.maxPerReplica());
    }

    private static Finding exceeded(Budget budget, Draft draft, @Nullable String propertyPrefix, String need) {
        if (budget.perReplica() == 0) {
            return draft.say(
                    "PgBouncer may open " + budget.poolerCeiling() + " connections (" + budget.required()
                            + " with other clients), and " + limit(budget) + " allows " + budget.usable()
                            + "; lower its pool_size.",
                    "Lower pool_size and reserve_pool_size in pgbouncer.ini, or cap them with max_db_connections.");
        }
        int size = Objects.requireNonNullElse(budget.maxPerReplica(), 0);
        int replicas = Objects.requireNonNullElse(budget.maxReplicas(), 0);
        List<String> ways = new ArrayList<>();
        if (size >= Math.max(1, budget.pools().size())) {
            ways.add(budget.pools().size() > 1 ? "cut the pools to " + size + " in all" : "cut the pool to " + size);
            if (propertyPrefix != null) {
                draft.property(propertyPrefix + "." + HikariSettings.MAXIMUM_POOL_SIZE, size);
            }
        }
        if (replicas > 0) {
            ways.add("run at most " + Words.count(replicas, "replica"));
        }
        String way =
                ways.isEmpty() ? "raise the limit, or have fewer pools or other clients" : String.join(" or ", ways);
        return draft.say(
                need + ", and " + limit(budget) + " allows " + budget.usable() + "; " + way + ".",
                "To fit during a rollout too, " + way + ". "
                        + (budget.scope() == Budget.Scope.POOLER ? "Or raise the limit in the pooler." : POOLER));
    }

    private static Finding unknown(Budget budget) {
        Draft draft = draft(budget, "budget-unknown", Severity.INFO).evidence("reason", budget.reason());
        String summary = "It is not known whether the pools fit " + limit(budget) + ": " + budget.reason();
        if (budget.maxReplicas() != null) {
            return draft.say(
                    summary + "; there is room for " + Words.count(budget.maxReplicas(), "replica") + ".",
                    "Set poolguard.budget.replicas to the most replicas that the autoscaler may run.");
        }
        return draft.say(
                summary + ".",
                budget.scope() == Budget.Scope.POOLER
                        ? "Give Pool Guard PgBouncer's console with poolguard.pgbouncer.username and poolguard.pgbouncer.password, or set poolguard.budget.max-connections to the proxy's client limit."
                        : "If the server cannot be read, set poolguard.budget.max-connections to the connections that it allows.");
    }
}
