package io.github.poolguard.internal.gate;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.cause.Occurrences;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Manner;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.RemoteCall;
import io.github.poolguard.internal.stack.Site;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Judges a borrow or a remote call by the connections that its thread has in hand, or the thread that waits for it. */
final class Habits {

    /** A thread that has just started a task has begun to wait for it by then. */
    private static final long TIME_TO_WAIT_NANOS = 100_000_000;

    private static final long PAUSE_NANOS = 1_000_000;

    /** Reading a stack can load classes and log, and so come here again. */
    private static final ThreadLocal<Boolean> JUDGING = ThreadLocal.withInitial(() -> false);

    private Habits() {}

    static void borrowing(Held inner) {
        Predicate<Held> samePool = held -> held.hold.pool().equals(inner.hold.pool());
        List<Held> inHand = inHand(Thread.currentThread()).filter(samePool).toList();
        // The cheap test first: nearly every borrow is made with nothing in hand.
        Optional<Waiting> waiting = inHand.isEmpty() ? waitingFor(inner.task, samePool) : Optional.empty();
        if ((inHand.isEmpty() && waiting.isEmpty()) || inner.reading().isSetUp()) {
            return;
        }
        Code.Reading now = inner.reading();
        waiting.ifPresent(holder -> report(
                holder.held(),
                inner.stack,
                found -> found.awaitedBorrow(holder.borrow(), holder.place(), now.borrow())));
        boolean inTransaction = Transactions.isActive() || now.borrow().manner().way() == Manner.Way.NEW_TRANSACTION;
        List<Held> outer = inHand.stream()
                .filter(held -> isApplications(held, now, inTransaction))
                .toList();
        if (now.isApplications() && !outer.isEmpty()) {
            Held first = outer.getFirst();
            report(
                    first,
                    inner.stack,
                    found -> found.nesting(
                            borrow(first, now), now.borrow(), outer.size() + 1, first.hold.inTransaction()));
        }
    }

    static void calling() {
        if (JUDGING.get()) {
            return;
        }
        JUDGING.set(true);
        try {
            judgeCall();
        } finally {
            JUDGING.remove();
        }
    }

    private static void judgeCall() {
        Task task = Task.current();
        List<Held> inHand = inHand(Thread.currentThread()).toList();
        if (inHand.isEmpty() && (task == null || task.starter == null)) {
            return;
        }
        Throwable stack = new Throwable();
        for (Held held : inHand) {
            Code.Reading now = read(held, stack.getStackTrace());
            Activity activity = held.gate.code().activity(now, place(held, now));
            // A driver's own sockets are no call.
            if (!held.hold.inDriver()
                    && activity.kind().isRemote()
                    && now.isApplications()
                    && isApplications(held, now, Transactions.isActive())) {
                report(
                        held,
                        stack,
                        found -> found.call(new RemoteCall(borrow(held, now), activity, held.hold.inTransaction())));
                return;
            }
        }
        Optional.ofNullable(task)
                .flatMap(started -> waitingFor(started, _ -> true))
                .ifPresent(holder -> {
                    Held held = holder.held();
                    Code.Reading now = read(held, stack.getStackTrace());
                    Activity activity = held.gate.code().activity(now, holder.place());
                    if (activity.kind().isRemote() && now.isApplications()) {
                        report(
                                held,
                                stack,
                                found -> found.call(
                                        new RemoteCall(holder.borrow(), activity, held.hold.inTransaction())));
                    }
                });
    }

    /** Oldest first. One that an earlier request or test has left on this thread is not in hand. */
    private static Stream<Held> inHand(Thread thread) {
        return Held.all()
                .filter(held -> held.hold.thread().equals(thread) && held.isOpen() && !held.task.ended())
                .filter(held -> (held.task.bounded || held.test.isRunning()) && !held.hold.keepsSessionState())
                .sorted(Comparator.comparingLong(held -> held.number));
    }

    /** The test's own transaction counts only where the application's would be open in its place. */
    private static boolean isApplications(Held held, Code.Reading now, boolean inTransaction) {
        return held.reading().isApplications()
                || (!held.reading().isSetUp()
                        && held.hold.inTransaction()
                        && inTransaction
                        && now.path().underTransaction() >= 0);
    }

    private static Code.Reading read(Held held, StackTraceElement[] stack) {
        return held.gate.code().read(stack, held.test);
    }

    private static Place place(Held held, Code.Reading now) {
        return held.reading().isApplications()
                ? held.reading().path().placeIn(now.path())
                : now.path().likelyPlace();
    }

    private static Borrow borrow(Held held, Code.Reading now) {
        if (held.reading().isApplications()) {
            return held.reading().borrow();
        }
        Place place = now.path().likelyPlace();
        return new Borrow(new Site(place.culprit(), null, false), place, Manner.UNKNOWN);
    }

    /** A holder, at the line where it waits for a task. */
    private record Waiting(Held held, Borrow borrow, Place place) {}

    /** Holds the task back until its starter has either returned its connection or begun to wait. */
    private static Optional<Waiting> waitingFor(Task task, Predicate<Held> counts) {
        Thread starter = task.starter;
        long deadline = System.nanoTime() + TIME_TO_WAIT_NANOS;
        while (starter != null && !starter.equals(Thread.currentThread()) && !task.starterHasGoneOn) {
            Held held = inHand(starter).filter(counts).findFirst().orElse(null);
            if (held == null) {
                break;
            }
            Code.Reading now = read(held, starter.getStackTrace());
            if (!now.isApplications() || !isApplications(held, now, true)) {
                break;
            }
            Place place = place(held, now);
            // Putting the task on a queue looks like waiting on one.
            boolean submitting =
                    now.above().stream().anyMatch(frame -> frame.getMethodName().equals("offer"));
            if (!submitting && held.gate.code().activity(now, place).kind() == Activity.Kind.OTHER_THREAD) {
                return Optional.of(new Waiting(held, borrow(held, now), place));
            }
            task.starterHasGoneOn = deadline - System.nanoTime() < 0;
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return Optional.empty();
    }

    private static void report(Held held, Throwable stack, Function<Occurrences, Finding> finding) {
        held.gate.offence(held, stack, finding).ifPresent(held.test::add);
    }
}
