package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.database.SessionIds;
import io.github.poolguard.internal.snapshot.Awaited;
import io.github.poolguard.internal.snapshot.CallSighting;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Recording;
import io.github.poolguard.internal.snapshot.SessionUse;
import io.github.poolguard.internal.snapshot.Waiters;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.support.SafeText;
import io.github.poolguard.internal.work.Work;
import io.github.poolguard.internal.work.WorkNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pool's waiters and holders, followed from tick to tick. For the sampler's thread only. */
final class OpenHolds {

    /** A reading of the server is matched to the holds of its time for this long, which is the longest gap between two. */
    private static final long SESSION_MEMORY = Nanos.seconds(8);

    /** Bounds their memory in a very busy pool. */
    private static final int MAX_SESSION_USES = 2000;

    private final PoolTracker tracker;
    private final ThreadInspector inspector;
    private final UsageRecorder usage;
    private final PressureGauge pressure;
    private final TraceRing trace = new TraceRing();
    private final NestingFinder nesting;
    private final WaitChains chains;
    private final CallSightings calls = new CallSightings();
    private final HoldClassifier classifier = new HoldClassifier();
    private final Deque<SessionUse> endedUses = new ArrayDeque<>();

    /** In order of arrival. */
    private final List<FollowedHold> open = new ArrayList<>();

    /** Arrivals on their way in. Kept here so that a fault in one tick, such as a full heap, loses none of them. */
    private @Nullable Hold unadmitted;

    private @Nullable Hold admitting;
    private long overflowBorrows;
    private long overflowNanos;

    OpenHolds(PoolTracker tracker, ThreadInspector inspector, UsageRecorder usage, PressureGauge pressure) {
        this.tracker = tracker;
        this.inspector = inspector;
        this.usage = usage;
        this.pressure = pressure;
        this.nesting = new NestingFinder(inspector);
        this.chains = new WaitChains(inspector);
    }

    /** Takes in the borrows since the last tick, records all up to now and drops those that are over. Returns how many are new. */
    int advance(long now, LoadLevel load) {
        int attempts = admit(now);
        open.removeIf(each -> advance(each, now, load));
        for (FollowedHold each : open) {
            if (each.waiting()) {
                nesting.settle(each, now);
            }
        }
        return attempts + admitOverflow();
    }

    private int admit(long now) {
        if (admitting != null && !open.contains(FollowedHold.of(admitting))) {
            open.add(FollowedHold.of(admitting));
        }
        admitting = null;
        if (unadmitted == null) {
            unadmitted = tracker.arrivals.drain();
        }
        if (unadmitted != null) {
            nesting.begin(open, now);
        }
        int attempts = 0;
        for (; unadmitted != null; attempts++) {
            Hold hold = unadmitted;
            admitting = hold;
            unadmitted = hold.next;
            hold.next = null;
            admit(hold, now);
            admitting = null;
        }
        return attempts;
    }

    private void admit(Hold hold, long now) {
        Hold earlier = nesting.earlierHold(hold);
        long number = trace.add(hold, now);
        if (earlier == null && hold.stack == null && hold.endedAt() != 0 && hold.acquiredAt() != 0) {
            usage.recordWhole(hold);
            pressure.returned(hold.endedAt());
            return;
        }
        FollowedHold followed = FollowedHold.of(hold);
        followed.traceNumber = number;
        open.add(followed);
        if (hold.stack != null && hold.stack.firstOfThread) {
            // Now, so that the thread's later holds have their listener's name.
            inspector.pathOf(followed);
        }
        if (earlier != null) {
            nesting.relate(followed, FollowedHold.of(earlier), now);
            if (followed.outer != null) {
                trace.markOuter(followed.outer.traceNumber);
            }
        }
    }

    private int admitOverflow() {
        List<Hold> lasting = tracker.arrivals.drainOverflow();
        lasting.forEach(hold -> open.add(FollowedHold.of(hold)));
        long count = tracker.arrivals.overflowBorrows.sum() - overflowBorrows;
        long nanos = tracker.arrivals.overflowNanos.sum() - overflowNanos;
        if (count > 0) {
            overflowBorrows += count;
            overflowNanos += nanos;
            usage.slice().addOverflow((double) count, Nanos.toSeconds(nanos));
            trace.restart();
        }
        return (int) count + lasting.size();
    }

    /** Records a hold up to now, and returns whether it is over. */
    private boolean advance(FollowedHold followed, long now, LoadLevel load) {
        Hold hold = followed.hold;
        Connection connection = hold.connection;
        if (followed.counted && connection != null && hold.endedAt() == 0 && isClosed(connection)) {
            // Hikari evicted it as broken, or somebody closed it behind the wrapper.
            hold.end();
        }
        long end = hold.endedAt();
        usage.record(followed, end == 0 ? now : end);
        trace.update(followed.traceNumber, hold, now);
        if (!followed.waiting()) {
            inspector.findCall(followed, end == 0 ? now : end);
        }
        if (followed.remoteCall != null) {
            calls.record(followed, inspector.workOf(hold), now);
        }
        if (followed.isPermanent()) {
            trace.dropHold(followed.traceNumber);
        }
        if (followed.backendId == 0 && !followed.waiting()) {
            followed.backendId = hold.stack == null ? 0 : hold.stack.backendId;
            if (followed.backendId == 0 && connection != null) {
                followed.backendId = SessionIds.of(connection);
            }
        }
        if (end == 0) {
            return false;
        }
        if (followed.outer != null && followed.outer.inner == followed) {
            followed.outer.inner = null;
        }
        followed.outer = null;
        followed.possibleOuter = null;
        if (hold.refused) {
            usage.recordRefusal(hold);
            pressure.refused(end);
        }
        if (hold.failed) {
            pressure.failed(end);
        } else if (!followed.waiting()) {
            pressure.returned(end);
            classifier.returned(followed, now);
            if (followed.backendId != 0 && load.atLeast(LoadLevel.BUSY)) {
                endedUses.addLast(new SessionUse(followed.backendId, followed.site(), hold.acquiredAt(), end));
            }
        }
        return true;
    }

    private static boolean isClosed(Connection pooled) {
        try {
            return pooled.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Splits them at this instant, since a waiter can get its connection at any time. Each list is oldest first. */
    void split(List<FollowedHold> waiters, List<FollowedHold> holders) {
        open.forEach(each -> (each.waiting() ? waiters : holders).add(each));
    }

    /** Decides the holders' states, looks at those that are due, and records what all are doing. */
    void sample(List<FollowedHold> holders, long now, double seconds, int poolSize, boolean closely) {
        if (!holders.isEmpty()) {
            classifier.classify(holders, now, poolSize);
            inspector.inspect(holders, now, closely);
            holders.forEach(each -> usage.sample(each, now, seconds));
        }
    }

    /** Oldest first. With {@code inTrouble}, what each waits for is followed. */
    List<OpenHold> holders(long now, boolean inTrouble) {
        Map<FollowedHold, Awaited> awaited = inTrouble ? chains.follow(open, now) : Map.of();
        return held().map(each -> describe(each, now, awaited.get(each)))
                .sorted(Comparator.comparingDouble(holder -> -holder.ageSeconds()))
                .toList();
    }

    private Stream<FollowedHold> held() {
        return open.stream().filter(each -> each.counted && each.hold.endedAt() == 0);
    }

    /** The holders that protection has not admitted, such as those from before it began. */
    int withoutPermit(Predicate<Admission.@Nullable Permit> valid) {
        return (int) held().filter(each -> !valid.test(each.hold.permit)).count();
    }

    /** Evicts the leaked connections that have lain unused for this long, and returns them as they were. */
    List<OpenHold> reclaim(long now, long unusedNanos) {
        List<OpenHold> evicted = new ArrayList<>();
        for (FollowedHold each : open) {
            Hold hold = each.hold;
            if (each.state() == HoldState.LEAKED && now - each.lastUsedAt >= unusedNanos) {
                OpenHold leak = describe(each, now, null);
                // Read last, as somebody may have picked it up since this tick began.
                if (hold.endedAt() == 0 && !hold.inDriver() && !hold.touched && hold.driverMark() == each.driverMark) {
                    hold.evict();
                    evicted.add(leak);
                }
            }
        }
        return evicted;
    }

    private OpenHold describe(FollowedHold followed, long now, @Nullable Awaited awaited) {
        Hold hold = followed.hold;
        boolean ownerEnded = followed.status.ownerEndedAt() != 0;
        inspector.pathOf(followed);
        return new OpenHold(
                Nanos.toSeconds(followed.recordedHeld),
                SafeText.thread(hold.threadName, hold.thread.threadId()),
                inspector.workOf(hold),
                SafeText.traceId(hold.traceId),
                followed.borrow,
                followed.state(),
                ownerEnded,
                hold.is(Work.Kind.REQUEST),
                hold.inDriver(),
                hold.inTransaction,
                usage.statement(hold),
                ownerEnded || hold.inDriver() ? null : followed.activity,
                followed.backendId,
                Nanos.toSeconds(Math.max(0, now - followed.changedAt)),
                followed.status.stuck(),
                awaited);
    }

    List<Waiters> waiters() {
        Map<String, List<FollowedHold>> byWork = open.stream()
                .filter(each -> !each.counted)
                .collect(Collectors.groupingBy(each -> inspector.workOf(each.hold)));
        return byWork.entrySet().stream()
                .map(unit -> new Waiters(
                        unit.getKey(),
                        unit.getValue().size(),
                        WorkNames.servesCallers(unit.getKey()),
                        unit.getValue().stream()
                                .filter(each -> each.path != null)
                                .findFirst()
                                .map(each -> each.borrow)
                                .orElse(Borrow.UNKNOWN),
                        (int) unit.getValue().stream()
                                .filter(each -> each.checking)
                                .count()))
                .sorted(Comparator.comparingInt(unit -> -unit.count()))
                .toList();
    }

    int nestedWaiters() {
        return (int) open.stream()
                .filter(each -> !each.counted && each.outer != null && each.outer.state() == HoldState.IN_USE)
                .count();
    }

    @Nullable
    Nesting nesting(long now) {
        return nesting.nesting(now);
    }

    List<CallSighting> calls(long now) {
        return calls.recent(now);
    }

    List<SessionUse> sessionUses(long now) {
        while (endedUses.size() > MAX_SESSION_USES
                || (!endedUses.isEmpty() && now - endedUses.getFirst().to() > SESSION_MEMORY)) {
            endedUses.removeFirst();
        }
        return Stream.concat(
                        endedUses.stream(),
                        held().map(each -> new SessionUse(
                                each.backendId, each.site(), each.hold.acquiredAt(), Long.MAX_VALUE / 2)))
                .toList();
    }

    Recording recording(long since, long now, long span) {
        long start = trace.start(since, now, span);
        long permanent = open.stream()
                .filter(each -> each.counted && (each.isPermanent() || each.traceNumber < start))
                .count();
        return trace.copy(start, (int) permanent);
    }

    void restartTrace() {
        trace.restart();
    }

    /** Gives them back to the tracker, for the observer that follows a restart of the context. */
    void close() {
        for (FollowedHold each : open) {
            each.hold.followed = null;
            tracker.arrivals.asked(each.hold);
        }
        open.clear();
    }
}
