package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One pool at one moment.
 *
 * @param cause the id of the finding that best explains a raised risk
 * @param timeouts borrows that have failed since start-up; unknown for a pool that is read by its gauges alone
 * @param leaked connections that were abandoned by their owner
 * @param heldOnPurpose connections kept for a lock or a subscription, which are counted out of capacity
 * @param recommendedSize the size that its real traffic needs, within the budget
 * @param note what is missing from these figures, and how to get it
 * @param protection present when it is on
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PoolReport(
        @Nullable String server,
        Risk risk,
        @Nullable String cause,
        int maximumPoolSize,
        int active,
        int idle,
        int waiting,
        @Nullable Long timeouts,
        @Nullable Integer leaked,
        @Nullable Integer heldOnPurpose,
        @Nullable Double oldestHoldSeconds,
        @Nullable LittlesLaw littlesLaw,
        @Nullable Integer recommendedSize,
        @Nullable Sizing sizing,
        @Nullable Headroom headroom,
        @Nullable Forecast forecast,
        @Nullable String note,
        @Nullable Protection protection) {}
