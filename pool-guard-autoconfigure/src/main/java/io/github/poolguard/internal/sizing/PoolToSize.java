package io.github.poolguard.internal.sizing;

import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * All that a pool's size depends on, but for its trace and its trouble.
 *
 * @param propertyPrefix the properties that the pool is bound from, if any
 * @param largestThatFits the largest size that every known limit allows
 * @param budgetKnown whether that is for a configured number of replicas
 * @param time of the report, as it is shown
 */
public record PoolToSize(
        String name,
        @Nullable String propertyPrefix,
        PoolSnapshot pool,
        LoadLevel load,
        @Nullable Integer largestThatFits,
        boolean budgetKnown,
        String time) {

    int size() {
        return pool.gauges().maximum();
    }
}
