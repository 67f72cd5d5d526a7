package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.HoldState;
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
                each.status.ownerEndedAt = ownerEndedAt(each, now);
            }
            if (now - each.hold.acquiredAt() >= UNUSED) {
                old.add(each);
                perSite.merge(each.site(), 1, Integer::sum);
                each.status.sessionState |= keepsSessionState(each.hold.firstSql) || keepsSessionState(each.hold.sql);
                leftByLoops += each.seenGoingRoundAt != 0 ? 1 : 0;
            }
        }
        List<FollowedHold> leftBehind = new ArrayList<>();
        for (FollowedHold each : old) {
            if (isOnPurpose(each, now, perSite.getOrDefault(each.site(), 1), poolSize)) {
                each.status.state = HoldState.HELD_ON_PURPOSE;
            } else if (isLeftBehind(each, now, leftByLoops >= LEFT_BY_LOOPS)) {
                leftBehind.add(each);
            } else {
                each.status.state = HoldState.IN_USE;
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

    private boolean isLeftBehind(FollowedHold followed, long now, boolean loopsAreLeaking) {
        boolean unowned = followed.status.ownerEndedAt != 0 || (followed.seenGoingRoundAt != 0 && loopsAreLeaking);
        Handover handover = followed.state() == HoldState.LEAKED ? null : handovers.get(followed.site());
        long excused = handover == null ? UNUSED : Math.max(UNUSED, 2 * handover.unusedNanos);
        return unowned
                && followed.lastUsedAt <= followed.unownedSince() + UNUSED
                && now - followed.lastUsedAt >= excused;
    }

    private static boolean isOnPurpose(FollowedHold followed, long now, int fromSite, int poolSize) {
        Hold hold = followed.hold;
        Status status = followed.status;
        long age = now - hold.acquiredAt();
        if ((hold.is(Work.Kind.REQUEST) && status.ownerEndedAt == 0) || 2 * hold.driverNanos(now) > age) {
            return false;
        }
        // Many from one site are a load or a leak, also in a batch job that does all its work in a runner.
        boolean few = fromSite <= Math.max(FEW, poolSize / FEW) && fromSite < poolSize;
        if (hold.is(Work.Kind.START_UP)) {
            return few || status.sessionState;
        }
        boolean tended = status.ownerEndedAt == 0 || followed.lastUsedAt > status.ownerEndedAt + UNUSED;
        return few && (status.sessionState || (tended && followed.seenGoingRoundAt == 0 && age >= KEPT));
    }

    private static boolean keepsSessionState(@Nullable String sql) {
        return sql != null
                && SESSION_STATE
                        .matcher(sql)
                        .region(0, Math.min(sql.length(), SQL_READ))
                        .find();
    }
}
