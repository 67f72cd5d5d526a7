package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.RemoteCall;
import io.github.poolguard.internal.stack.Site;
import org.jspecify.annotations.Nullable;

/** What the sampler has learnt about a hold that is long, nested or sampled. For the sampler's thread only. */
final class FollowedHold {

    final Hold hold;
    final HoldClassifier.Status status = new HoldClassifier.Status();

    /** The hold that the same request or task already had. */
    @Nullable
    FollowedHold outer;

    /** The hold that its request or task has gone on to take, while that is open. */
    @Nullable
    FollowedHold inner;

    /** An earlier hold of the same thread, while it is not known whether the same task took both. */
    @Nullable
    FollowedHold possibleOuter;

    /** Its number in the trace; -1 if it has none. */
    long traceNumber = -1;

    int depth = 1;
    int laterBorrows;

    // How much of it has been recorded.
    boolean counted;
    long recordedElapsed;
    long recordedHeld;
    long recordedDriver;
    long recordedTransaction;
    int recordedStatements;
    long recordedIdleUntil;

    long lastUsedAt;
    long longestPause;
    long driverMark;

    /** When it was last seen to enter or leave the driver. */
    long changedAt;

    long backendId;

    @Nullable
    CodePath path;

    /** From the stack of the borrow; if that shows no code, from a later look. */
    Borrow borrow = Borrow.UNKNOWN;

    boolean mayBeHandedOver;

    // What its thread was seen doing, and when. A time is 0 until then.
    @Nullable
    Activity activity;

    @Nullable
    Place statementPlace;

    /** One that it was seen to make, and that has yet to be recorded. */
    @Nullable
    RemoteCall remoteCall;

    /** Whether a waiter was in Hikari's check of an idle connection. */
    boolean checking;

    long inspectedAt;
    long statementSeenAt;
    long checkedAt;
    long seenInOtherTaskAt;
    long seenGoingRoundAt;

    private FollowedHold(Hold hold) {
        this.hold = hold;
    }

    static FollowedHold of(Hold hold) {
        if (hold.followed == null) {
            hold.followed = new FollowedHold(hold);
        }
        return hold.followed;
    }

    Site site() {
        return borrow.site();
    }

    HoldState state() {
        return status.state();
    }

    boolean waiting() {
        return hold.acquiredAt() == 0;
    }

    /** Whether it has run a statement in a transaction that is still open. */
    boolean hasOpenTransaction() {
        return hold.inTransaction && hold.statements > 0;
    }

    /** The innermost borrow of its request or task, which is itself unless they nest. */
    FollowedHold innermost() {
        return inner == null ? this : inner.innermost();
    }

    /** Since when nobody is known to be responsible for it; 0 while somebody is. */
    long unownedSince() {
        if (status.ownerEndedAt() != 0) {
            return status.ownerEndedAt();
        }
        return seenInOtherTaskAt != 0 ? seenInOtherTaskAt : seenGoingRoundAt;
    }

    boolean isPermanent() {
        return state() == HoldState.HELD_ON_PURPOSE || state() == HoldState.LEAKED;
    }
}
