package io.github.poolguard.internal.gate;

import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.Place;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which test a thread of one context is working for. Thread-safe. */
final class Owners {

    /** Schedulers, and JUnit's own threads between tests. */
    private static final Pattern NO_TESTS_WORK = Pattern.compile(
            "java\\.util\\.concurrent\\.FutureTask\\.runAndReset|java\\.util\\.TimerThread|org\\.quartz\\.core\\.JobRunShell|org\\.jobrunr\\.server\\."
                    + "|com\\.github\\.kagkarlsson\\.scheduler\\.ExecutePicked|org\\.junit\\.platform\\.engine\\."
                    + "|org\\.springframework\\.scheduling\\.(support\\.ScheduledMethodRunnable|concurrent\\.ReschedulingRunnable)");

    private static final Pattern RUNS_TASKS =
            Pattern.compile("java\\.util\\.concurrent\\.(ThreadPoolExecutor|ForkJoinPool|ThreadPerTaskExecutor)");

    private final Gate gate;

    /** The entry points that were at work before the first test, as a polling loop is. */
    private final Set<String> background = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean tested = new AtomicBoolean();

    Owners(Gate gate) {
        this.gate = gate;
    }

    void testBegins() {
        if (!tested.getAndSet(true)) {
            Thread.getAllStackTraces()
                    .values()
                    .forEach(stack -> entry(gate.code().path(stack)).ifPresent(background::add));
        }
    }

    private static Optional<String> entry(CodePath path) {
        return path.frames().stream().findFirst().map(frame -> frame.type() + "." + frame.method());
    }

    /** That of the calling thread; absent for background work. */
    @Nullable
    Task current() {
        Task task = Task.current();
        if (task != null && task.bounded) {
            return task.test == null ? null : task;
        }
        List<TestRun> running = TestRun.runningOn(gate);
        if (running.isEmpty()) {
            return null;
        }
        StackTraceElement[] stack = new Throwable().getStackTrace();
        if (has(stack, NO_TESTS_WORK)) {
            return null;
        }
        if (Task.currentTest() != null) {
            return task;
        }
        CodePath path = gate.code().path(stack);
        boolean given = (path.listener() || has(stack, RUNS_TASKS))
                && entry(path).filter(entry -> !background.contains(entry)).isPresent();
        return given ? new Task(only(running), null, false) : null;
    }

    private static boolean has(StackTraceElement[] stack, Pattern call) {
        return Arrays.stream(stack)
                .anyMatch(frame -> call.matcher(frame.getClassName() + "." + frame.getMethodName())
                        .lookingAt());
    }

    /** For a request that has just arrived. */
    @Nullable
    TestRun ofRequest(int port, String target) {
        List<TestRun> running = TestRun.runningOn(gate);
        return SentRequests.claim(port, target)
                .orElseGet(() -> running.isEmpty()
                        ? null
                        : running.size() == 1
                                ? running.getFirst()
                                : only(running.stream().filter(this::isCalling).toList()));
    }

    private boolean isCalling(TestRun run) {
        return gate.code()
                .activity(gate.code().read(run.thread.getStackTrace(), run), Place.NOWHERE)
                .kind()
                .isRemote();
    }

    private static TestRun only(List<TestRun> candidates) {
        return candidates.size() == 1 ? candidates.getFirst() : TestRun.oneOfSeveral();
    }
}
