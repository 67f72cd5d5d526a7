package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One limit, and what is asked of it: required = replicas x perReplica + otherClients + poolerCeiling.
 *
 * @param poolerCeiling the most connections that a pooler may open under the limit
 */
public record Claim(
        String server,
        Budget.Scope scope,
        @Nullable String name,
        Limit limit,
        int perReplica,
        long otherClients,
        long poolerCeiling,
        List<String> pools,
        Budget.@Nullable ObservedReplicas observed) {

    /**
     * What is known of the limit.
     *
     * @param reason why it is unknown or stale
     */
    public record Limit(
            @Nullable String serverId,
            @Nullable Integer maximum,
            int reserved,
            @Nullable Map<String, Integer> connected,
            @Nullable Long staleSeconds,
            @Nullable String reason) {

        /** One that was not read from a server. */
        static Limit given(@Nullable Integer maximum, @Nullable String whyUnknown) {
            return new Limit(null, maximum, 0, null, null, maximum == null ? whyUnknown : null);
        }
    }

    static Claim onServer(String server, Limit limit, int perReplica, long otherClients, List<String> pools) {
        return new Claim(server, Budget.Scope.SERVER, null, limit, perReplica, otherClients, 0, pools, null);
    }

    public Claim unobserved() {
        return new Claim(server, scope, name, limit, perReplica, otherClients, poolerCeiling, pools, null);
    }

    public Budget judge(@Nullable Integer configuredReplicas, Surge surge) {
        Integer usable = limit.maximum() == null ? null : Math.max(0, limit.maximum() - limit.reserved());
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
        // Behind a pooler, the server's load does not depend on the replicas.
        boolean certain = source == Budget.ReplicasSource.CONFIGURED || perReplica == 0;
        int counted = replicas == null ? 0 : replicas;
        Long required = replicas == null && !certain ? null : required(counted);
        Long duringRollout = required == null ? null : required(surge.withSurge(counted));
        Budget.Status status = Budget.Status.UNKNOWN;
        Integer maxReplicas = null;
        Integer maxPerReplica = null;
        String why = limit.reason();
        if (usable != null) {
            long room = Math.max(0, usable - required(0));
            maxReplicas = perReplica == 0 ? null : surge.replicasWithin(room / perReplica);
            maxPerReplica = replicas == null || perReplica == 0 ? null : (int) (room / surge.withSurge(replicas));
            if (required != null && required > usable) {
                status = Budget.Status.EXCEEDED;
            } else if (duringRollout != null && certain) {
                status = duringRollout > usable ? Budget.Status.EXCEEDED_DURING_ROLLOUT : Budget.Status.FITS;
            } else if (why == null) {
                why = configuredReplicas == null
                        ? "poolguard.budget.replicas is not set"
                        : "more instances are connected than poolguard.budget.replicas and the surge allow";
            }
        }
        return new Budget(
                server,
                limit.serverId(),
                scope,
                name,
                status,
                limit.maximum(),
                usable,
                replicas,
                source,
                perReplica,
                otherClients + poolerCeiling,
                poolerCeiling == 0 ? null : poolerCeiling,
                required,
                duringRollout,
                maxReplicas,
                maxPerReplica,
                pools,
                observed,
                limit.connected(),
                limit.staleSeconds(),
                why);
    }

    private long required(long replicas) {
        return replicas * perReplica + otherClients + poolerCeiling;
    }
}
