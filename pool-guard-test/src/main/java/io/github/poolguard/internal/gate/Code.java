package io.github.poolguard.internal.gate;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.TaskStarts;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the stacks of one context's tests, with the reader that a running application uses. Thread-safe. */
final class Code {

    /** What prepares an application or a test, once and on one thread. */
    private static final Pattern SET_UP = Pattern.compile(
            "org\\.flywaydb\\.|liquibase\\.|org\\.testcontainers\\.|com\\.github\\.dockerjava\\.|org\\.springframework\\.jdbc\\.datasource\\.init\\."
                    + "|ch\\.qos\\.logback\\.core\\.\\w*AppenderBase|org\\.springframework\\.beans\\.factory\\.support\\.AbstractAutowireCapableBeanFactory");

    /**
     * One stack.
     *
     * @param above the calls above the test's own code
     * @param path the application's frames among those
     * @param whole the same with the test's own frames
     * @param borrow at the application's line, or at the test's if there is none
     */
    record Reading(List<StackTraceElement> above, CodePath path, CodePath whole, Borrow borrow, boolean isSetUp) {

        /** False for what the test or its framework does itself. */
        boolean isApplications() {
            return !path.frames().isEmpty() && !isSetUp;
        }
    }

    private final CodeReader reader;
    private final TaskStarts taskStarts;

    Code(CodeReader reader) {
        this.reader = reader;
        this.taskStarts = reader.taskStarts();
    }

    synchronized Reading read(StackTraceElement[] stack, TestRun test) {
        StackTraceElement[] above = test.aboveTest(stack);
        boolean inRequest =
                Arrays.stream(above).anyMatch(frame -> frame.getClassName().equals("jakarta.servlet.http.HttpServlet"));
        CodePath path = reader.read(above, inRequest, null);
        CodePath whole = reader.read(TestRun.aboveFramework(stack), inRequest, null);
        CodePath shown = path.frames().isEmpty() ? whole : path;
        return new Reading(
                List.of(above),
                path,
                whole,
                new Borrow(shown.site(), shown.place(), reader.manner(above)),
                Arrays.stream(stack)
                        .anyMatch(frame -> SET_UP.matcher(frame.getClassName()).lookingAt()));
    }

    synchronized CodePath path(StackTraceElement[] stack) {
        return reader.read(TestRun.aboveFramework(stack), false, null);
    }

    synchronized Activity activity(Reading reading, Place place) {
        return reader.activity(reading.above().toArray(StackTraceElement[]::new), place, false);
    }

    synchronized boolean mayHandOver(Reading borrow) {
        return taskStarts.mayHandOver(borrow.borrow().place());
    }
}
