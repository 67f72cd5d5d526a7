package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One limit, and what is asked of it: required = replicas x perReplica + declared + poolerCeiling + undeclared.
 *
 * @param poolerCeiling the most connections that a pooler may open under the limit
 * @param spreadOver the most servers that one of the pools is spread over
 */
public record Claim(
        String server,
        Budget.Scope scope,
        @Nullable String name,
        Limit limit,
        int perReplica,
        long declared,
        long poolerCeiling,
        List<String> pools,
        int spreadOver,
        Seen seen) {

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

    /**
     * What goes on under the limit, whatever is configured.
     *
     * @param refusal with which the limit turned the latest login away
     * @param poolRefused whether it turns a pool away, and not only the probe
     */
    public record Seen(
            Budget.@Nullable ObservedReplicas replicas,
            long undeclared,
            @Nullable Refusal refusal,
            boolean poolRefused) {

        static final Seen NOTHING = new Seen(null, 0, null, false);
    }

    static Claim onServer(String server, Limit limit, int perReplica, long declared, List<String> pools) {
        return new Claim(server, Budget.Scope.SERVER, null, limit, perReplica, declared, 0, pools, 1, Seen.NOTHING);
    }

    Claim with(Limit other, int size, Seen instead) {
        return new Claim(server, scope, name, other, size, declared, poolerCeiling, pools, spreadOver, instead);
    }

    public Budget judge(@Nullable Integer configuredReplicas, Surge surge) {
        Integer usable = limit.maximum() == null ? null : Math.max(0, limit.maximum() - limit.reserved());
        Budget.ObservedReplicas observed = seen.replicas();
        // This instance, at least, exists.
        int running = observed == null ? 1 : Math.max(1, observed.replicas());
        Integer replicas = null;
        Budget.ReplicasSource source = Budget.ReplicasSource.UNKNOWN;
        if (configuredReplicas != null && running <= surge.withSurge(configuredReplicas)) {
            replicas = configuredReplicas;
            source = Budget.ReplicasSource.CONFIGURED;
        } else if (running > 1
                || (observed != null && !observed.estimate())
                || (usable != null && required(1) > usable)) {
            replicas = running;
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
        Refusal refusal = seen.refusal();
        if (refusal != null && refusesDespite(usable, duringRollout)) {
            why = refusal.description();
            if (seen.poolRefused()) {
                status = Budget.Status.EXCEEDED;
            } else if (perReplica > 0 && surge.withSurge(1) > 1) {
                status = Budget.Status.EXCEEDED_DURING_ROLLOUT;
            }
        } else if (usable != null) {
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
                spreadOver > 1 ? spreadOver : null,
                required(0),
                poolerCeiling == 0 ? null : poolerCeiling,
                seen.undeclared(),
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

    /** Where the sum fills the limit a refusal is no news. Otherwise it shows that the sum lacks something. */
    boolean refusesDespite(@Nullable Integer usable, @Nullable Long duringRollout) {
        return seen.refusal() != null
                && (usable == null || Objects.requireNonNullElse(duringRollout, required(1)) < usable);
    }

    private long required(long replicas) {
        return replicas * perReplica + declared + poolerCeiling + seen.undeclared();
    }
}
