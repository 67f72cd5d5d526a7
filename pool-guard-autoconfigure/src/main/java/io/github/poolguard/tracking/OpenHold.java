package io.github.poolguard.tracking;

import org.jspecify.annotations.Nullable;

/**
 * A connection that is borrowed now.
 *
 * @param statement masked; the one in progress, or else the last
 * @param backendId 0 if unknown
 */
public record OpenHold(
        double ageSeconds,
        double unusedSeconds,
        String thread,
        Site site,
        Custody custody,
        boolean ownerEnded,
        boolean request,
        boolean inDriver,
        boolean inTransaction,
        @Nullable String statement,
        @Nullable Activity activity,
        long backendId) {}
