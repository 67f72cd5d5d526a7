package io.github.poolguard.internal.sizing;

import io.github.poolguard.Headroom;
import io.github.poolguard.Sizing;
import org.jspecify.annotations.Nullable;

/**
 * A pool's recommended size, which every finding, log line and gauge repeats.
 *
 * @param budgetKnown whether the size was checked against a limit and a configured number of replicas
 * @param trace present only if replay has passed its check
 */
public record SizeAdvice(
        int recommendedSize,
        Sizing sizing,
        boolean budgetKnown,
        @Nullable Headroom headroom,
        @Nullable Trace trace) {}
