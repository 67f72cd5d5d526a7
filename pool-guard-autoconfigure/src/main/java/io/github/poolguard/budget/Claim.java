package io.github.poolguard.budget;

import io.github.poolguard.Budget;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One limit, and what each replica asks of it: required = replicas x perReplica + otherClients.
 *
 * @param maximum unknown if it could not be read
 * @param reason why the limit is unknown or stale
 */
public record Claim(
        String server,
        Budget.Scope scope,
        @Nullable String name,
        @Nullable Integer maximum,
        int reserved,
        int perReplica,
        long otherClients,
        List<String> pools,
        Budget.@Nullable ObservedReplicas observed,
        @Nullable Map<String, Integer> connected,
        @Nullable Long staleSeconds,
        @Nullable String reason) {

    public Budget judge(@Nullable Integer configuredReplicas, Surge surge) {
        Integer usable = maximum == null ? null : Math.max(0, maximum - reserved);
        // This instance, at least, exists.
        int seen = observed == null ? 1 : Math.max(1, observed.replicas());
        Integer replicas = null;
        Budget.ReplicasSource source = Budget.ReplicasSource.UNKNOWN;
        if (configuredReplicas != null && seen <= surge.withSurge(configuredReplicas)) {
            replicas = configuredReplicas;
            source = Budget.ReplicasSource.CONFIGURED;
        } else if (seen > 1 || (observed != null && !observed.estimate()) || (usable != null && required(1) > usable)) {
            replicas = seen;
            source = Budget.ReplicasSource.OBSERVED;
        }
        Long required = replicas == null ? null : required(replicas);
        Long duringRollout = replicas == null ? null : required(surge.withSurge(replicas));
        Budget.Status status = Budget.Status.UNKNOWN;
        Integer maxReplicas = null;
        Integer maxPerReplica = null;
        String why = reason;
        if (usable != null) {
            long room = Math.max(0, usable - otherClients);
            maxReplicas = perReplica == 0 ? null : surge.replicasWithin(room / perReplica);
            maxPerReplica = replicas == null ? null : (int) (room / surge.withSurge(replicas));
            if (required != null && required > usable) {
                status = Budget.Status.EXCEEDED;
            } else if (duringRollout != null && source == Budget.ReplicasSource.CONFIGURED) {
                status = duringRollout > usable ? Budget.Status.EXCEEDED_DURING_ROLLOUT : Budget.Status.FITS;
            } else if (why == null) {
                why = configuredReplicas == null
                        ? "poolguard.budget.replicas is not set"
                        : "more instances are connected than poolguard.budget.replicas and the surge allow";
            }
        }
        return new Budget(
                server,
                scope,
                name,
                status,
                maximum,
                usable,
                replicas,
                source,
                perReplica,
                otherClients,
                required,
                duringRollout,
                maxReplicas,
                maxPerReplica,
                pools,
                observed,
                connected,
                staleSeconds,
                why);
    }

    private long required(long replicas) {
        return replicas * perReplica + otherClients;
    }
}
