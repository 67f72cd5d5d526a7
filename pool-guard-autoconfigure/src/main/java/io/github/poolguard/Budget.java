package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether all replicas' pools fit under one connection limit.
 *
 * @param serverId the same from every application and address, until the server restarts
 * @param name the role, database or pooler that the limit belongs to
 * @param usable the limit less reserved slots
 * @param perReplica the summed maximum size of this application's pools under the limit
 * @param spreadOver how many servers a pool under the limit is spread over; perReplica then has its share
 * @param poolerCeiling the part of otherClients that is the most that PgBouncer may open
 * @param undeclaredClients the part of otherClients that was seen on the server, and is neither this application's nor declared
 * @param required replicas x perReplica + otherClients
 * @param maxReplicas the most replicas that fit during a rollout
 * @param maxPerReplica the most connections for each replica that fit during a rollout
 * @param observed how many instances the server's sessions show
 * @param connected the sessions under this limit now, by application name
 * @param staleSeconds the age of the reading, when the latest attempt to renew it failed
 * @param reason why the status is unknown or the reading stale, or the refusal that shows the limit to be reached
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Budget(
        String server,
        @Nullable String serverId,
        Scope scope,
        @Nullable String name,
        Status status,
        @Nullable Integer maxConnections,
        @Nullable Integer usable,
        @Nullable Integer replicas,
        ReplicasSource replicasSource,
        int perReplica,
        @Nullable Integer spreadOver,
        long otherClients,
        @Nullable Long poolerCeiling,
        long undeclaredClients,
        @Nullable Long required,
        @Nullable Long requiredDuringRollout,
        @Nullable Integer maxReplicas,
        @Nullable Integer maxPerReplica,
        List<String> pools,
        @Nullable ObservedReplicas observed,
        @Nullable Map<String, Integer> connected,
        @Nullable Long staleSeconds,
        @Nullable String reason) {

    /** What a limit applies to. */
    public enum Scope {
        SERVER,
        DATABASE,
        ROLE,
        POOLER
    }

    /** The verdict, mildest first. */
    public enum Status {
        FITS,
        UNKNOWN,
        EXCEEDED_DURING_ROLLOUT,
        EXCEEDED
    }

    /** Where the replica count comes from. */
    public enum ReplicasSource {
        CONFIGURED,
        OBSERVED,
        UNKNOWN
    }

    /**
     * Instances of this application, as the server sees them.
     *
     * @param estimate true unless the connections are tagged; NAT, sidecars and shared roles distort an estimate
     */
    public record ObservedReplicas(int replicas, boolean estimate) {}
}
