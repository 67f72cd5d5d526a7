package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.ThreadWork;
import io.github.poolguard.internal.work.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out who borrowed, and what holders are doing. A look at a thread stops the JVM at a safepoint, so all pools share a few. */
public final class ThreadInspector {

    /** Each look pauses the application, and a few a tick still reach every holder of a pool within seconds. */
    private static final int LOOKS_PER_TICK = 3;

    /** An ordinary hold is over by then, so a calm pool is seldom looked at. */
    static final long OLD = Nanos.seconds(0.3);

    /** A shorter hold is usually over before the look. */
    private static final long WORTH_A_LOOK = Nanos.seconds(0.01);

    /** Looks at one hold grow rarer with its age, up to this. */
    private static final long MAX_PAUSE = Nanos.seconds(10);

    private final CodeReader reader;
    private final ThreadWork threads = new ThreadWork();
    private int looksLeft;

    public ThreadInspector(CodeReader reader) {
        this.reader = reader;
    }

    /** Grants the looks for one round over all pools. */
    public void renew() {
        looksLeft = LOOKS_PER_TICK;
    }

    /** Asked anew each time, as a request's route may be found after it has borrowed. */
    String workOf(Hold hold) {
        return hold.work != null ? hold.work.name() : threads.nameOf(hold.thread, hold.threadName);
    }

    /** Resolves the frames of the borrow, the first time that they are needed. */
    @Nullable
    CodePath pathOf(FollowedHold followed) {
        BorrowStack stack = followed.hold.stack;
        if (followed.path == null && stack != null) {
            followed.path = read(stack.getStackTrace(), followed.hold);
        }
        return followed.path;
    }

    private CodePath read(StackTraceElement[] stack, Hold hold) {
        CodePath path = reader.read(stack, hold.is(Work.Kind.REQUEST));
        if (path.listener() && !path.frames().isEmpty()) {
            CodePath.Frame entry = path.frames().get(0);
            threads.sawListener(hold.thread, entry.type(), entry.method());
        }
        return path;
    }

    /** A waiter's present stack is the stack of its borrow. */
    void findPathOfWaiter(FollowedHold waiter) {
        if (pathOf(waiter) == null && looksLeft > 0) {
            looksLeft--;
            CodePath path = read(waiter.hold.thread.getStackTrace(), waiter.hold);
            waiter.path = waiter.waiting() && waiter.hold.endedAt() == 0 ? path : null;
        }
    }

    /** Looks at the holders that are due: the old ones, or with {@code closely} nearly all. */
    void inspect(List<FollowedHold> held, long now, boolean closely) {
        List<FollowedHold> due = new ArrayList<>();
        for (FollowedHold each : held) {
            if (each.status.ownerEndedAt() != 0) {
                each.activity = Activity.HANDED_OVER;
            } else if (each.hold.work != null && each.hold.work.suspended()) {
                each.activity = Activity.SUSPENDED;
            } else if (isDue(each, now, closely)) {
                due.add(each);
            }
        }
        // First the tasks whose end only a look can show.
        due.sort(Comparator.comparing(
                        (FollowedHold each) -> Work.hasKnownEnd(each.hold.work) || now - each.hold.acquiredAt() < OLD)
                .thenComparingLong(each -> each.inspectedAt));
        // One pool takes no more than its share, so that an incident in it does not blind the others.
        for (int i = 0; i < due.size() && i < LOOKS_PER_TICK - 1 && looksLeft > 0; i++, looksLeft--) {
            look(due.get(i), now);
        }
    }

    private static boolean isDue(FollowedHold followed, long now, boolean closely) {
        long age = now - followed.hold.acquiredAt();
        return !followed.hold.inDriver()
                && age >= (closely ? WORTH_A_LOOK : OLD)
                && now - followed.inspectedAt >= Math.min(MAX_PAUSE, Math.max(OLD, age / 3));
    }

    private void look(FollowedHold followed, long now) {
        Hold hold = followed.hold;
        followed.inspectedAt = now;
        StackTraceElement[] stack = hold.thread.getStackTrace();
        if (hold.endedAt() != 0 || stack.length == 0) {
            return;
        }
        CodePath present = reader.read(stack, hold.is(Work.Kind.REQUEST));
        followed.activity = Activity.of(stack, present, hold.thread.getState() == Thread.State.BLOCKED);
        if (!hold.is(Work.Kind.REQUEST)) {
            CodePath borrow = pathOf(followed);
            CodePath.Progress progress = borrow == null ? null : borrow.progressOf(present);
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
