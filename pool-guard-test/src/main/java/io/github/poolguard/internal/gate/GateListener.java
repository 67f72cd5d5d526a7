package io.github.poolguard.internal.gate;

import io.github.poolguard.internal.spring.PoolProxies;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.Ordered;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Marks where each test begins, and judges it at its end. */
public final class GateListener implements TestExecutionListener, Ordered {

    private static final String TASK = GateListener.class.getName();

    /** For work that the test has started and not waited for. Only a test that leaves some pays it. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** First in and last out, so that the test's own transaction has ended by the verdict. */
    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        TestRun run = TestRun.begin(test.getTestClass(), test.getTestMethod());
        test.setAttribute(TASK, Task.of(run).enter());
        beforeTestExecution(test);
    }

    /** Also here, as another listener may have replaced the context. */
    @Override
    public void beforeTestExecution(TestContext test) {
        if (test.getAttribute(TASK) instanceof Task task
                && task.test != null
                && test.hasApplicationContext()
                && test.getApplicationContext().containsLocalBean(PoolProxies.LISTENER)) {
            Gate gate = test.getApplicationContext().getBean(PoolProxies.LISTENER, Gate.class);
            gate.testBegins();
            task.test.gate = gate;
        }
    }

    @Override
    public void afterTestMethod(TestContext test) {
        if (!(test.removeAttribute(TASK) instanceof Task task) || task.test == null) {
            return;
        }
        TestRun run = task.test;
        task.leave();
        List<Held> leaked = Leaks.find(run, GRACE);
        // What followed a leak on its thread is no habit of its own.
        List<Offence> offences = Stream.concat(
                        leaked.stream().flatMap(held -> held.gate.reclaim(held).stream()),
                        run.end().stream().filter(offence -> !leaked.contains(offence.held())))
                .toList();
        Map<String, Offence> failing = new LinkedHashMap<>();
        for (Offence offence : offences) {
            if (offence.fails()) {
                failing.putIfAbsent(offence.finding().id() + offence.finding().culprit(), offence);
            } else {
                Baseline.add(offence, run.name);
            }
        }
        if (!failing.isEmpty()) {
            throw failure(List.copyOf(failing.values()));
        }
    }

    private static AssertionError failure(List<Offence> offences) {
        AssertionError failure = new AssertionError(offences.stream()
                .map(Offence::explanation)
                .collect(Collectors.joining(
                        "\n\n", "Pool Guard: what this test ran would empty a pool in production.\n\n", "\n")));
        // So that an IDE leads to the offence, and not to this class.
        failure.setStackTrace(offences.getFirst().stack().stream()
                .dropWhile(frame -> frame.getClassName().startsWith("io.github.poolguard.internal."))
                .toArray(StackTraceElement[]::new));
        return failure;
    }
}
