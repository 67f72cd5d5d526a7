package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.Work;
import io.github.poolguard.internal.work.WorkNames;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds borrows by a request or task that already holds a connection of the same pool. */
final class NestingFinder {

    /** A helper that opens a connection has returned by the next borrow; after a few more, it was left behind. */
    private static final int NEARBY_BORROWS = 3;

    /** A thread that has borrowed so often since, and never used this one, has left it behind. */
    private static final int DISTANT_BORROWS = 1000;

    /** Start-up nests harmlessly on its one thread, unless it has to wait this long. */
    private static final long START_UP_WAIT = Nanos.seconds(1);

    /** Only runaway recursion goes deeper. */
    private static final int MAX_DEPTH = 64;
    /** A rare path that nests is still reported when somebody comes to look. */
    private static final long MEMORY = Nanos.seconds(600);

    private final ThreadInspector inspector;
    private IdentityHashMap<Thread, Hold> latestByThread = new IdentityHashMap<>(0);
    private @Nullable Nesting deepest;
    private long seenAt;
    private long begunAt;

    NestingFinder(ThreadInspector inspector) {
        this.inspector = inspector;
    }

    /** Starts a batch of arrivals, with the holds that are still open from earlier ones. */
    void begin(List<FollowedHold> open, long now) {
        latestByThread = new IdentityHashMap<>();
        for (FollowedHold each : open) {
            // Without this, holds that overlap one after another would form an endless chain.
            each.hold.next = openAt(each.hold.next, begunAt);
            latestByThread.put(each.hold.thread, each.hold);
        }
        begunAt = now;
    }

    /** Returns the latest hold that the thread had open when this one arrived. Call in order of arrival. */
    @Nullable
    Hold earlierHold(Hold hold) {
        hold.next = openAt(latestByThread.put(hold.thread, hold), hold.arrivedAt);
        return hold.next;
    }

    private static @Nullable Hold openAt(@Nullable Hold latest, long time) {
        Hold hold = latest;
        while (hold != null && hold.endedAt() != 0 && hold.endedAt() <= time) {
            hold = hold.next;
        }
        return hold;
    }

    void relate(FollowedHold inner, FollowedHold earlier, long now) {
        earlier.laterBorrows++;
        if (inner.hold.work != earlier.hold.work
                && (Work.hasKnownEnd(inner.hold.work) || Work.hasKnownEnd(earlier.hold.work))) {
            return;
        }
        if (inner.hold.is(Work.Kind.REQUEST)) {
            nest(inner, earlier, now);
        } else if (earlier.unownedSince() == 0) {
            // A task may be a loop that has left the earlier one behind.
            inner.possibleOuter = earlier;
            compareStacks(inner, earlier, now);
        }
    }

    /** Completes what is known of a borrower that is still waiting, and so can be looked at. */
    void settle(FollowedHold waiter, long now) {
        if (waiter.path == null && (waiter.outer != null || waiter.possibleOuter != null)) {
            inspector.findPathOfWaiter(waiter);
            if (waiter.outer != null) {
                remember(waiter, waiter.outer, now);
            } else if (waiter.possibleOuter != null) {
                compareStacks(waiter, waiter.possibleOuter, now);
            }
        } else if (waiter.outer != null && waiter.hold.is(Work.Kind.START_UP)) {
            remember(waiter, waiter.outer, now);
        }
    }

    private void compareStacks(FollowedHold inner, FollowedHold earlier, long now) {
        CodePath outerPath = inspector.pathOf(earlier);
        if (outerPath == null) {
            // With no stack to go by: nobody leaves a transaction open and borrows at once, except to nest.
            if (earlier.laterBorrows == 1
                    && (earlier.hold.inTransaction || returnedInOrder(inner.hold, earlier.hold))) {
                nest(inner, earlier, now);
            } else if (earlier.laterBorrows >= DISTANT_BORROWS && !earlier.hold.inTransaction) {
                earlier.seenGoingRoundAt = now;
            }
            return;
        }
        CodePath innerPath = inspector.pathOf(inner);
        if (innerPath == null) {
            return;
        }
        CodePath.Progress progress = outerPath.progressOf(innerPath);
        if (progress == CodePath.Progress.INSIDE
                || (progress == CodePath.Progress.LATER && earlier.laterBorrows <= NEARBY_BORROWS)) {
            nest(inner, earlier, now);
        } else if (progress == CodePath.Progress.ELSEWHERE && !Work.hasKnownEnd(earlier.hold.work)) {
            earlier.seenInOtherTaskAt = now;
        } else {
            earlier.seenGoingRoundAt = now;
        }
    }

    private static boolean returnedInOrder(Hold inner, Hold outer) {
        return inner.endedAt() != 0 && inner.endedAt() <= outer.endedAt();
    }

    private void nest(FollowedHold inner, FollowedHold outer, long now) {
        inner.outer = outer;
        outer.inner = inner;
        inner.possibleOuter = null;
        inner.depth = Math.min(MAX_DEPTH, outer.depth + 1);
        remember(inner, outer, now);
    }

    private void remember(FollowedHold inner, FollowedHold outer, long now) {
        CodePath outerPath = inspector.pathOf(outer);
        CodePath innerPath = inspector.pathOf(inner);
        if (outer.hold.is(Work.Kind.START_UP) && !(inner.waiting() && now - inner.hold.arrivedAt >= START_UP_WAIT)) {
            return;
        }
        Nesting known = nesting(now);
        if (known == null || inner.depth > known.depth()) {
            known = new Nesting(inner.depth, WorkNames.OTHERS, Borrow.UNKNOWN, Borrow.UNKNOWN);
        }
        if (inner.depth == known.depth()) {
            deepest = new Nesting(
                    inner.depth,
                    inspector.workOf(outer.hold),
                    outerPath == null ? known.outer() : outer.borrow,
                    innerPath == null ? known.inner() : inner.borrow);
            seenAt = now;
        }
    }

    @Nullable
    Nesting nesting(long now) {
        return now - seenAt > MEMORY ? null : deepest;
    }
}
