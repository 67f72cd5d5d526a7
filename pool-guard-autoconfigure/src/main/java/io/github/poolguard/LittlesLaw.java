package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Busy connections = borrows per second x mean hold.
 *
 * @param busyConnections the time average of the connections held, returned or not
 * @param utilization busy connections over the pool's size
 * @param demand the connections that would be busy if nobody had to wait, less those held on purpose
 * @param demandIsLowerBound whether callers were held back before they could ask
 * @param requiredSize demand over the target utilisation, rounded up
 * @param windowSeconds the span that was measured
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record LittlesLaw(
        @Nullable Double borrowsPerSecond,
        @Nullable Double meanHoldMillis,
        double busyConnections,
        double utilization,
        double demand,
        boolean demandIsLowerBound,
        int requiredSize,
        @Nullable Double windowSeconds) {}
