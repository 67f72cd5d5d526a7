package io.github.poolguard.internal.gate;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One test method, from before its set-up to after its tear-down, and what its work has been caught at. Thread-safe. */
final class TestRun {

    private static final Set<TestRun> RUNNING = ConcurrentHashMap.newKeySet();

    final String name;
    final Thread thread = Thread.currentThread();

    /** Its tasks and requests that have not ended. */
    final AtomicInteger unfinished = new AtomicInteger();

    /** That of its context. */
    volatile @Nullable Gate gate;

    private final Set<String> ownClasses = new HashSet<>();
    private final List<Offence> offences = new ArrayList<>();
    private boolean judged;

    private TestRun(String name, boolean judged) {
        this.name = name;
        this.judged = judged;
    }

    static TestRun begin(Class<?> type, Method method) {
        TestRun run = new TestRun(ClassUtils.getShortName(type) + "." + method.getName(), false);
        run.ownClasses.add(method.getDeclaringClass().getName());
        for (Class<?> outer = type; outer != null; outer = outer.getEnclosingClass()) {
            for (Class<?> each = outer; each != null && each != Object.class; each = each.getSuperclass()) {
                run.ownClasses.add(each.getName());
            }
        }
        RUNNING.add(run);
        return run;
    }

    /** Stands for work that one of several parallel tests has started. */
    static TestRun oneOfSeveral() {
        return new TestRun("one of several parallel tests", true);
    }

    static List<TestRun> runningOn(Gate gate) {
        return RUNNING.stream().filter(run -> gate.equals(run.gate)).toList();
    }

    static boolean anyIsRunning() {
        return !RUNNING.isEmpty();
    }

    boolean isRunning() {
        return RUNNING.contains(this);
    }

    /** Below are the launchers of build tools and IDEs, which could pass for an application. */
    static StackTraceElement[] aboveFramework(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .takeWhile(frame -> !frame.getClassName().startsWith("org.junit.platform.")
                        && !frame.getClassName().startsWith("org.testng."))
                .toArray(StackTraceElement[]::new);
    }

    /** The calls above the test's own code, which is not the application. Its anonymous classes and Kotlin's lambdas are its own; named ones may be beans. */
    StackTraceElement[] aboveTest(StackTraceElement[] stack) {
        return Arrays.stream(aboveFramework(stack))
                .takeWhile(frame -> !frame.getClassName().startsWith("org.springframework.test.context.")
                        && !ownClasses.contains(frame.getClassName().replaceFirst("(\\$[a-z\\d][^$]*)+$", "")))
                .toArray(StackTraceElement[]::new);
    }

    synchronized void add(Offence offence) {
        if (judged) {
            Baseline.add(offence, name);
        } else if (offences.stream().noneMatch(offence::repeats)) {
            offences.add(offence);
        }
    }

    /** Whatever comes later can no longer fail it. */
    synchronized List<Offence> end() {
        RUNNING.remove(this);
        judged = true;
        List<Offence> found = List.copyOf(offences);
        offences.clear();
        return found;
    }
}
