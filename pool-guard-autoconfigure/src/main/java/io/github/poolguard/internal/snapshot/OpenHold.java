package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Site;
import org.jspecify.annotations.Nullable;

/**
 * A connection that is borrowed now.
 *
 * @param statement masked; the one in progress, or else the last
 * @param backendId 0 if unknown
 */
public record OpenHold(
        double ageSeconds,

        String thread,
        String work,
        @Nullable String traceId,
        Site site,
        HoldState state,
        boolean ownerEnded,
        boolean request,
        boolean inDriver,
        boolean inTransaction,
        @Nullable String statement,
        @Nullable Activity activity,
        long backendId) {}
