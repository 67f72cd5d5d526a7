package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.Awaited;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.Work;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows what holders wait for inside the JVM, as far as another borrow from the same pool. For the sampler's thread only. */
final class WaitChains {

    /** A borrow of the holder's own that is younger is merely passing. */
    private static final long LASTING = Nanos.seconds(1);

    /** One lock behind another is common; a longer chain is a deadlock of the JVM's own. */
    private static final int MAX_LOCKS = 4;

    /** For one report, so that thousands of waiters cannot stall it. */
    private static final int MAX_STACKS_READ = 50;

    private final ThreadInspector inspector;

    WaitChains(ThreadInspector inspector) {
        this.inspector = inspector;
    }

    Map<FollowedHold, Awaited> follow(List<FollowedHold> open, long now) {
        Map<Long, FollowedHold> waiterByThread = new HashMap<>();
        Map<Borrow, FollowedHold> tasks = new HashMap<>();
        Map<String, FollowedHold> waiterByLine = new HashMap<>();
        int unread = MAX_STACKS_READ;
        for (FollowedHold each : open) {
            if (each.waiting()) {
                waiterByThread.put(each.hold.thread.threadId(), each);
                if (each.outer != null
                        && inspector.pathOf(each) != null
                        && each.site().culprit() != null) {
                    waiterByLine.put(each.site().culprit(), each);
                }
                if (!each.hold.is(Work.Kind.REQUEST)
                        && (each.path != null || (unread-- > 0 && inspector.pathOf(each) != null))) {
                    tasks.putIfAbsent(each.borrow, each);
                }
            }
        }
        Map<FollowedHold, Awaited> awaited = new HashMap<>();
        Map<Place, Optional<FollowedHold>> taskByPlace = new HashMap<>();
        for (FollowedHold holder : open) {
            Activity activity = holder.activity;
            FollowedHold innermost = holder.innermost();
            if (innermost != holder && (innermost.waiting() || now - innermost.hold.arrivedAt >= LASTING)) {
                awaited.put(holder, awaited(Awaited.Link.SAME_THREAD, innermost));
            } else if (activity != null
                    && !holder.hold.inDriver()
                    && !waiterByThread.isEmpty()
                    && waitsInTheJvm(activity)) {
                lockOwner(holder, waiterByThread)
                        // A lock that a library has built itself has no owner, but those in its queue are in one call.
                        .or(() -> Optional.ofNullable(waiterByLine.get(activity.at())))
                        .map(owner -> awaited(Awaited.Link.JAVA_LOCK, owner))
                        .or(() -> taskByPlace
                                .computeIfAbsent(activity.place(), place -> task(holder, place, tasks.values()))
                                .map(task -> awaited(Awaited.Link.TASK, task)))
                        .ifPresent(found -> awaited.put(holder, found));
            }
        }
        return awaited;
    }

    private static boolean waitsInTheJvm(Activity activity) {
        return activity.kind() == Activity.Kind.LOCK || activity.kind() == Activity.Kind.OTHER_THREAD;
    }

    private Awaited awaited(Awaited.Link link, FollowedHold borrower) {
        inspector.pathOf(borrower);
        return new Awaited(link, inspector.workOf(borrower.hold), borrower.borrow, borrower.outer != null);
    }

    private static Optional<FollowedHold> lockOwner(FollowedHold holder, Map<Long, FollowedHold> waiterByThread) {
        long thread = holder.hold.thread.threadId();
        for (int i = 0; i < MAX_LOCKS && thread > 0 && !waiterByThread.containsKey(thread); i++) {
            ThreadInfo state = ManagementFactory.getThreadMXBean().getThreadInfo(thread);
            thread = state == null ? -1 : state.getLockOwnerId();
        }
        return Optional.ofNullable(thread == holder.hold.thread.threadId() ? null : waiterByThread.get(thread));
    }

    /** A future does not know its thread, so the tie is the holder's code, or the name that the task was passed. */
    private Optional<FollowedHold> task(FollowedHold holder, Place place, Collection<FollowedHold> tasks) {
        return tasks.stream()
                .filter(task -> inspector.taskStarts.starts(place, task.borrow)
                        || (task.hold.is(Work.Kind.NAME_ONLY)
                                && Work.hasKnownEnd(holder.hold.work)
                                && inspector.workOf(task.hold).equals(inspector.workOf(holder.hold))))
                .findFirst();
    }
}
