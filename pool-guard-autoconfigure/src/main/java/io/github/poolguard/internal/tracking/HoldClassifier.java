package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether a connection is in use, handed over, leaked or held on purpose. Age alone never makes a leak. */
final class HoldClassifier {

    /** A few ticks. A shorter pause in use cannot be told from the gap between two samples. */
    private static final long UNUSED = Nanos.seconds(0.25);

    /** A thread that was handed a connection has used it by then. */
    private static final long PATIENCE = Nanos.seconds(5);

    /** With this share of the pool left behind, it would be empty before the full patience is over. */
    private static final double DRAINING_SHARE = 0.4;

    private static final long PATIENCE_WHILE_DRAINING = Nanos.seconds(2);

    /** Once one leak is certain, the next need only this long. */
    private static final long PATIENCE_AFTER_A_LEAK = Nanos.seconds(1);

    /** A live task that has kept a connection for longer than Hikari's default timeout means to keep it. */
    private static final long KEPT = Nanos.seconds(30);

    /** No statement or call that is going to end takes as long as Hikari's default timeout. */
    private static final long STUCK = Nanos.seconds(30);

    /** A loop may keep a connection or two from its first round. More than that is a leak. */
    private static final int LEFT_BY_LOOPS = 3;

    /** Up to so many from one site, or a third of the pool, can be locks and subscriptions. */
    private static final int FEW = 3;

    /** Bounds the memory of hand-overs. */
    private static final int MAX_SITES = 100;

    /** A statement that takes a session lock says so near its start, and may be megabytes long. */
    private static final int SQL_READ = 200;

    private static final Pattern SESSION_STATE =
            Pattern.compile("(?i)^\\s*listen\\s|advisory_lock|\\bget_lock\\s*\\(|sp_getapplock|dbms_lock\\.");

    /** The verdict on one hold. Only the classifier can change it. */
    static final class Status {
        private HoldState state = HoldState.IN_USE;
        private long ownerEndedAt;
        private boolean sessionState;
        private boolean stuck;

        boolean stuck() {
            return stuck;
        }

        HoldState state() {
            return state;
        }

        /** When its request, task or thread was seen to have ended; 0 if it has not. */
        long ownerEndedAt() {
            return ownerEndedAt;
        }
    }

    /** The longest that a site's connections have lately lain unused after their owner's end, and still come back. */
    private record Handover(long unusedNanos, long seenAt) {}

    private final Map<Site, Handover> handovers = new HashMap<>();

    void returned(FollowedHold followed, long now) {
        if (followed.unownedSince() != 0 && handovers.size() < MAX_SITES) {
            handovers.merge(
                    followed.site(),
                    new Handover(now - followed.lastUsedAt, now),
                    (known, fresh) -> 2 * fresh.unusedNanos > known.unusedNanos
                            ? new Handover(Math.max(known.unusedNanos, fresh.unusedNanos), now)
                            : known);
        }
    }

    void classify(List<FollowedHold> held, long now, int poolSize) {
        handovers.values().removeIf(handover -> now - handover.seenAt > PATIENCE);
        List<FollowedHold> old = new ArrayList<>();
        Map<Site, Integer> perSite = new HashMap<>();
        int leftByLoops = 0;
        for (FollowedHold each : held) {
            if (each.status.ownerEndedAt == 0) {
                long endedAt = ownerEndedAt(each, now);
                // Read second: an owner may have returned it and ended since this tick began.
                each.status.ownerEndedAt = each.hold.endedAt() == 0 ? endedAt : 0;
            }
            if (now - each.hold.acquiredAt() >= UNUSED) {
                old.add(each);
                perSite.merge(each.site(), 1, Integer::sum);
                each.status.sessionState |= each.hold.keepsSessionState();
                leftByLoops += each.seenGoingRoundAt != 0 ? 1 : 0;
            }
        }
        List<FollowedHold> leftBehind = new ArrayList<>();
        for (FollowedHold each : old) {
            each.status.stuck = false;
            if (isOnPurpose(each, now, perSite.getOrDefault(each.site(), 1), poolSize)) {
                each.status.state = HoldState.HELD_ON_PURPOSE;
            } else if (isLeftBehind(each, now, leftByLoops >= LEFT_BY_LOOPS, held.size() >= poolSize)) {
                leftBehind.add(each);
            } else {
                each.status.state = HoldState.IN_USE;
                each.status.stuck = isStuck(each, now);
            }
        }
        findLeaks(leftBehind, now, poolSize);
    }

    private static void findLeaks(List<FollowedHold> leftBehind, long now, int poolSize) {
        long patience =
                leftBehind.size() >= Math.max(2, DRAINING_SHARE * poolSize) ? PATIENCE_WHILE_DRAINING : PATIENCE;
        boolean leaking = leftBehind.stream()
                .anyMatch(each -> each.state() == HoldState.LEAKED
                        || now - Math.max(each.lastUsedAt, each.status.ownerEndedAt) >= patience);
        for (FollowedHold each : leftBehind) {
            boolean leaked =
                    each.state() == HoldState.LEAKED || (leaking && now - each.lastUsedAt >= PATIENCE_AFTER_A_LEAK);
            each.status.state = leaked ? HoldState.LEAKED : HoldState.OWNER_ENDED;
        }
    }

    /** A marked run says when it has ended. For any other, only its thread can show that. */
    private static long ownerEndedAt(FollowedHold followed, long now) {
        Work work = followed.hold.work;
        if (work != null && Work.hasKnownEnd(work)) {
            return work.ended() ? now : 0;
        }
        return followed.hold.thread.isAlive() ? followed.seenInOtherTaskAt : now;
    }

    private boolean isLeftBehind(FollowedHold followed, long now, boolean loopsAreLeaking, boolean poolIsFull) {
        boolean unowned = followed.status.ownerEndedAt != 0 || (followed.seenGoingRoundAt != 0 && loopsAreLeaking);
        boolean leaked = followed.state() == HoldState.LEAKED;
        Handover handover = leaked ? null : handovers.get(followed.site());
        long excused = handover == null ? UNUSED : Math.max(UNUSED, 2 * handover.unusedNanos);
        if (followed.lastUsedAt > followed.unownedSince() + UNUSED) {
            excused = longestPauseInUse(followed);
        } else if (followed.mayBeHandedOver && !poolIsFull && !leaked) {
            // Its task may still be in an executor's queue.
            excused = Math.max(excused, KEPT);
        }
        return unowned && now - followed.lastUsedAt >= excused;
    }

    /** For how long a thread that has taken a connection over may leave it alone. */
    private static long longestPauseInUse(FollowedHold followed) {
        return Math.max(KEPT, 2 * followed.longestPause);
    }

    /** Whether keeping it idle does harm: it keeps locks, or its return depends on another system. */
    private static boolean isInTheMiddleOfWork(FollowedHold followed) {
        return followed.hasOpenTransaction()
                || (followed.activity != null && followed.activity.kind().isRemote());
    }

    private static boolean isStuck(FollowedHold followed, long now) {
        Activity activity = followed.activity;
        return now - followed.lastUsedAt >= STUCK
                && isInTheMiddleOfWork(followed)
                && activity != null
                && !activity.kind().needsCpu()
                && !activity.kind().usesAConnection();
    }

    private static boolean isOnPurpose(FollowedHold followed, long now, int fromSite, int poolSize) {
        Hold hold = followed.hold;
        Status status = followed.status;
        long age = now - hold.acquiredAt();
        if ((hold.is(Work.Kind.REQUEST) && status.ownerEndedAt == 0) || 2 * hold.driverNanos(now) > age) {
            return false;
        }
        FollowedHold innermost = followed.innermost();
        if (innermost.waiting() && now - innermost.hold.arrivedAt >= UNUSED) {
            return false;
        }
        // Many from one site are a load or a leak, also in a batch job that does all its work in a runner.
        boolean few = fromSite <= Math.max(FEW, poolSize / FEW) && fromSite < poolSize;
        if (status.sessionState) {
            return few || poolSize == 1 || hold.is(Work.Kind.START_UP);
        }
        if (hold.is(Work.Kind.START_UP)) {
            return few && !isStuck(followed, now);
        }
        boolean tended = status.ownerEndedAt == 0
                || (followed.lastUsedAt > status.ownerEndedAt + UNUSED
                        && now - followed.lastUsedAt < longestPauseInUse(followed));
        return few && tended && followed.seenGoingRoundAt == 0 && age >= KEPT && !isInTheMiddleOfWork(followed);
    }

    static boolean keepsSessionState(@Nullable String sql) {
        return sql != null
                && SESSION_STATE
                        .matcher(sql)
                        .region(0, Math.min(sql.length(), SQL_READ))
                        .find();
    }
}
