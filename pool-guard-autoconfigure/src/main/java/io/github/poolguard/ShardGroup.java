package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pools that are the shards of one database.
 *
 * @param spike how far above the mean one shard may go, as a fraction
 * @param meanDemand the connections that the average shard needs
 * @param poolSizeForSpike the size that absorbs that spike on any shard
 * @param largestPoolThatFits the largest size for every shard that all budgets allow
 * @param largestPoolDuringRollout the same with the surge replicas
 * @param workersToUseAllShards the threads that it takes to use every shard's whole pool at once
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ShardGroup(
        String name,
        double spike,
        double meanDemand,
        int poolSizeForSpike,
        @Nullable Integer largestPoolThatFits,
        @Nullable Integer largestPoolDuringRollout,
        int workersToUseAllShards,
        List<Shard> shards) {

    /**
     * One shard.
     *
     * @param loadToMean its demand over the group's mean
     * @param budget the worst status of the limits that it is under
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Shard(
            String pool,
            String server,
            double demand,
            @Nullable Double loadToMean,
            Budget.Status budget) {}
}
