package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import org.jspecify.annotations.Nullable;

/**
 * A connection that is borrowed now.
 *
 * @param statement masked; the one in progress, or else the last
 * @param backendId 0 if unknown
 * @param unchangedSeconds for how long it has lain unused, or been in one call to the driver
 * @param stuck whether it has long lain unused while its thread waits, with a transaction open or in a remote call
 */
public record OpenHold(
        double ageSeconds,

        String thread,
        String work,
        @Nullable String traceId,
        Borrow borrow,
        HoldState state,
        boolean ownerEnded,
        boolean request,
        boolean inDriver,
        boolean inTransaction,
        @Nullable String statement,
        @Nullable Activity activity,
        long backendId,
        double unchangedSeconds,
        boolean stuck,
        @Nullable Awaited awaits) {

    public Site site() {
        return borrow.site();
    }

    /** For a sentence. */
    public String describe() {
        return site().describe(place(), work);
    }

    /** The line that its thread has come to, or else that of the borrow. */
    public Place place() {
        return borrow.placeOf(activity);
    }
}
