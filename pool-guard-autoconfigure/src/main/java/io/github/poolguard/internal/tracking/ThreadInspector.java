package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.stack.Frame;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.RemoteCall;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.stack.TaskStarts;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.ThreadWork;
import io.github.poolguard.internal.work.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out who borrowed, and what holders are doing.  */
public final class ThreadInspector {

    /** An ordinary hold is over by then, so a calm pool is seldom looked at. */
    static final long OLD = Nanos.seconds(0.3);

    /** A shorter hold is usually over before the look. */
    private static final long WORTH_A_LOOK = Nanos.seconds(0.01);

    /** Looks at one hold grow rarer with its age, up to this. */
    private static final long MAX_PAUSE = Nanos.seconds(10);

    /** A check of an idle connection that takes this long is not going to be answered. */
    private static final long SLOW_CHECK = Nanos.seconds(1);

    final TaskStarts taskStarts;

    private final CodeReader reader;
    private final JvmGauge jvm = new JvmGauge();
    private final ThreadWork threads = new ThreadWork();
    private final KnownBorrows borrows;
    private final Looks looks = new Looks();
    private List<RemoteCalls.Call> calls = List.of();

    public ThreadInspector(CodeReader reader) {
        this.reader = reader;
        this.borrows = new KnownBorrows(reader);
        this.taskStarts = reader.taskStarts();
    }

    public JvmGauge jvm() {
        return jvm;
    }

    /** Grants the looks for one round over all pools, and takes in the calls that were noted since the last. */
    public void renew(RemoteCalls noted) {
        calls = noted.take();
        looks.renew();
    }

    /**
     * Notes how long after its time the sampler got to run. A thread that wakes may be served at once on a busy machine,
     * but a look lasts until running threads have had their turn, so that is a delay too.
     */
    public void woke(long now, long lateNanos) {
        jvm.woke(now, Math.max(lateNanos, looks.restIfSlow(now)));
    }

    /** Asked anew each time, as a request's route may be found after it has borrowed. May be called from any thread. */
    public String workOf(Hold hold) {
        return hold.work != null ? hold.work.name() : threads.nameOf(hold.thread, hold.threadName);
    }

    /** Resolves the frames of the borrow, the first time that they are needed. */
    @Nullable
    CodePath pathOf(FollowedHold followed) {
        BorrowStack stack = followed.hold.stack;
        if (followed.path == null && stack != null) {
            readBorrow(followed, stack.getStackTrace());
        }
        return followed.path;
    }

    private void readBorrow(FollowedHold followed, StackTraceElement[] stack) {
        Hold hold = followed.hold;
        KnownBorrows.Reading reading = borrows.read(stack, hold.is(Work.Kind.REQUEST), hold.task());
        followed.path = reading.path();
        followed.borrow = reading.borrow();
        noteListener(reading.path(), hold);
    }

    private CodePath read(StackTraceElement[] stack, Hold hold) {
        CodePath path = reader.read(stack, hold.is(Work.Kind.REQUEST), hold.task());
        noteListener(path, hold);
        return path;
    }

    private void noteListener(CodePath path, Hold hold) {
        if (path.listener() && !path.frames().isEmpty()) {
            Frame entry = path.frames().getFirst();
            threads.sawListener(hold.thread, entry.type(), entry.method());
        }
    }

    /** Finds a noted call that was made during this hold, which need not have lasted until a look. */
    void findCall(FollowedHold followed, long until) {
        Hold hold = followed.hold;
        for (RemoteCalls.Call call : calls) {
            CodePath borrow = call.thread().equals(hold.thread) && call.at() >= hold.acquiredAt() && call.at() <= until
                    ? pathOf(followed)
                    : null;
            if (borrow != null) {
                StackTraceElement[] stack = call.stack().getStackTrace();
                CodePath present = read(stack, hold);
                Activity activity = reader.activity(stack, borrow.placeIn(present), false);
                if (activity.kind().isRemote()) {
                    followed.remoteCall = new RemoteCall(followed.borrow, activity, present.underTransaction() >= 0);
                }
            }
        }
    }

    /** A waiter's present stack is the stack of its borrow. */
    void findPathOfWaiter(FollowedHold waiter) {
        if (pathOf(waiter) == null && looks.anyLeft()) {
            lookAtWaiter(waiter);
        }
    }

    private void lookAtWaiter(FollowedHold waiter) {
        StackTraceElement[] stack = looks.at(waiter.hold.thread);
        if (waiter.waiting() && waiter.hold.endedAt() == 0) {
            waiter.checking =
                    Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals("isConnectionDead"));
            if (pathOf(waiter) == null) {
                readBorrow(waiter, stack);
            }
        }
    }

    /**
     * Finds the code of one more unit of work that is waiting, or else looks whether a waiter is checking a connection.
     *
     * @param waiters oldest first
     * @param unaccounted whether Hikari has handed out connections that no holder has yet
     */
    void inspectWaiters(List<FollowedHold> waiters, long now, boolean unaccounted) {
        Map<String, FollowedHold> newestByWork = new HashMap<>();
        for (FollowedHold each : waiters) {
            each.checking &= unaccounted;
            newestByWork.merge(
                    workOf(each.hold),
                    each,
                    (known, next) ->
                            known.path != null || (known.hold.stack != null && next.hold.stack == null) ? known : next);
        }
        Optional<FollowedHold> due = newestByWork.values().stream()
                .filter(each -> pathOf(each) == null)
                .findFirst()
                .or(() -> waiters.stream()
                        .filter(each -> unaccounted
                                && now - each.hold.arrivedAt >= SLOW_CHECK
                                && now - each.checkedAt >= SLOW_CHECK)
                        .findFirst());
        if (due.isPresent() && looks.anyLeft()) {
            due.get().checkedAt = now;
            lookAtWaiter(due.get());
            due.get().checking &= now - due.get().hold.arrivedAt >= SLOW_CHECK;
        }
    }

    /** Looks at the holders that are due: the old ones, or with {@code closely} nearly all. */
    void inspect(List<FollowedHold> held, long now, boolean closely) {
        List<FollowedHold> due = new ArrayList<>();
        for (FollowedHold each : held) {

            if (each.status.ownerEndedAt() != 0) {
                each.activity = Activity.HANDED_OVER;
                each.mayBeHandedOver = pathOf(each) != null && taskStarts.mayHandOver(each.borrow.place());
            } else if (each.hold.work != null && each.hold.work.suspended()) {
                each.activity = Activity.SUSPENDED;
            } else if (isDue(each, now, closely)) {
                due.add(each);
            }
        }
        // First the tasks whose end only a look can show.
        due.sort(Comparator.comparing((FollowedHold each) -> each.hold.inDriver())
                .thenComparing(each -> Work.hasKnownEnd(each.hold.work) || now - each.hold.acquiredAt() < OLD)
                .thenComparingLong(each -> each.inspectedAt));
        // One pool takes no more than its share, so that an incident in it does not blind the others.
        for (int i = 0; i < due.size() && i < Looks.PER_TICK - 1 && looks.anyLeft(); i++) {
            if (i > 0 && due.get(i).hold.inDriver()) {
                // The line of a statement is worth one look a tick.
                return;
            }
            look(due.get(i), now);
        }
    }

    private static boolean isDue(FollowedHold followed, long now, boolean closely) {
        long age = now - followed.hold.acquiredAt();
        boolean inDriver = followed.hold.inDriver();
        return (!inDriver || closely || followed.site().culprit() == null)
                && age >= (closely ? WORTH_A_LOOK : OLD)
                && now - (inDriver ? followed.statementSeenAt : followed.inspectedAt)
                        >= Math.min(MAX_PAUSE, Math.max(OLD, age / 3));
    }

    private void look(FollowedHold followed, long now) {
        Hold hold = followed.hold;
        boolean inDriver = hold.inDriver();
        long mark = hold.driverMark();
        if (inDriver) {
            followed.statementSeenAt = now;
        } else {
            followed.inspectedAt = now;
        }
        StackTraceElement[] stack = looks.at(hold.thread);
        inDriver |= hold.inDriver() || mark != hold.driverMark();
        if (hold.endedAt() != 0 || stack.length == 0) {
            return;
        }
        CodePath present = read(stack, hold);
        CodePath borrow = pathOf(followed);
        Place place = borrow == null ? present.likelyPlace() : borrow.placeIn(present);
        Activity activity = reader.activity(stack, place, hold.thread.getState() == Thread.State.BLOCKED);
        boolean onItsThread = activity.kind().usesAConnection();
        // Without a transaction or a statement, the thread may have left the borrower's code long ago.
        if (followed.site().culprit() == null
                && place.culprit() != null
                && (inDriver ? onItsThread : hold.is(Work.Kind.REQUEST) || present.underTransaction() >= 0)) {
            followed.borrow = new Borrow(
                    new Site(place.culprit(), null, followed.site().requestEntityManager()),
                    place,
                    followed.borrow.manner());
        }
        if (inDriver && onItsThread) {
            followed.statementPlace = place.culprit() == null ? null : place;
            return;
        }
        followed.activity = activity;
        // Without the stack of the borrow, the line and the reason for the hold would be guesses.
        if (borrow != null && !inDriver && activity.kind().isRemote()) {
            followed.remoteCall = new RemoteCall(followed.borrow, activity, hold.inTransaction);
        }
        if (!hold.is(Work.Kind.REQUEST)) {
            CodePath.Progress progress =
                    borrow == null || borrow.frames().isEmpty() ? null : borrow.progressOf(present);
            if (!Work.hasKnownEnd(hold.work) && (progress == CodePath.Progress.ELSEWHERE || awaitsNextTask(stack))) {
                followed.seenInOtherTaskAt = now;
                followed.activity = Activity.HANDED_OVER;
            } else if (progress == CodePath.Progress.AGAIN && followed.seenGoingRoundAt == 0) {
                followed.seenGoingRoundAt = now;
            }
        }
    }

    private static boolean awaitsNextTask(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(frame -> switch (frame.getMethodName()) {
            case "getTask" -> frame.getClassName().endsWith(".ThreadPoolExecutor");
            case "awaitWork" -> frame.getClassName().endsWith(".ForkJoinPool");
            default -> false;
        });
    }
}
