package io.github.poolguard.tracking;

import org.jspecify.annotations.Nullable;

/** What the sampler has learnt about a hold that is long, nested or sampled. For the sampler's thread only. */
final class HoldNotes {

    final Hold hold;

    /** The hold that the same request or task already had. */
    @Nullable
    HoldNotes outer;

    /** An earlier hold of the same thread, while it is not known whether the same task took both. */
    @Nullable
    HoldNotes possibleOuter;

    /** Its number in the trace; -1 if it has none. */
    long traceNumber = -1;

    int depth = 1;
    int laterBorrows;

    boolean counted;
    long creditedElapsed;
    long creditedHeld;
    long creditedDriver;
    long creditedTransaction;
    int creditedStatements;

    long lastUsedAt;
    long backendId;

    @Nullable
    CodePath path;

    @Nullable
    Activity activity;

    long inspectedAt;

    /** When its request, task or thread was seen to have ended; 0 if it has not. */
    long ownerEndedAt;

    /** When its thread was seen to have gone round its loop and left it behind; 0 if it has not. */
    long passedAt;

    boolean olderThanLedger;
    boolean sessionState;
    Custody custody = Custody.WORKING;

    /** Up to when its idle time is already booked as abandoned or parked. */
    long excusedUntil;

    HoldNotes(Hold hold) {
        this.hold = hold;
    }

    Site site() {
        return path == null ? Site.UNKNOWN : path.site();
    }

    boolean waiting() {
        return hold.acquiredAt() == 0;
    }

    /** Since when nobody is known to be responsible for it; 0 while somebody is. */
    long unownedSince() {
        return ownerEndedAt != 0 ? ownerEndedAt : passedAt;
    }

    boolean isPermanent() {
        return custody == Custody.PARKED || custody == Custody.LEAKED;
    }
}
