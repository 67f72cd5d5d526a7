package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * The answer to a {@link PlanRequest}, for one replica's pool on one shard.
 *
 * @param recommendedSize the smallest pool that meets the waiting target under this load
 * @param poolSizeForSpike with shards, the size that absorbs the tolerated spike
 * @param budget the worst of the limits
 * @param note what the answer assumes
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Plan(
        Sizing.Method method,
        @Nullable String pool,
        int poolSize,
        LittlesLaw littlesLaw,
        Waiting waiting,
        int recommendedSize,
        @Nullable Integer poolSizeForSpike,
        Budget budget,
        String note)
        implements OperationResponseBody {

    /**
     * How borrowers would wait.
     *
     * @param chance of waiting over 1 ms
     * @param meanMillis over all borrows; absent when overloaded, as is the 99th percentile
     * @param overloaded whether demand is beyond the pool, so that the queue grows until borrows time out
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Waiting(
            double chance,
            @Nullable Double meanMillis,
            @Nullable Double p99Millis,
            boolean overloaded) {}
}
