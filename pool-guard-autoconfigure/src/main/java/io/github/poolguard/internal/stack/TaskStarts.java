package io.github.poolguard.internal.stack;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells from the application's code whether one piece of it starts another on a different thread. Not thread-safe. */
public final class TaskStarts {

    /** A service calls a helper, which calls the task. Further off, a mention is no evidence. */
    private static final int DEPTH = 3;

    private static final Pattern SUBMITS = Pattern.compile(
            "(Executor\\w*|CompletableFuture|Thread(\\$\\w+)*|Scheduler|Queue|Deque|BuildersKt)\\.(submit\\w*|execute|schedule|\\w+Async|start\\w*|put|offer|launch|async)$");

    private final ClassFiles files;
    private final Predicate<String> isApplication;

    TaskStarts(ClassFiles files, Predicate<String> isApplication) {
        this.files = files;
        this.isApplication = isApplication;
    }

    /** Whether the code that borrowed gives work to another thread, or returns something to a caller that does. */
    public boolean mayHandOver(Place borrow) {
        List<Frame> frames = borrow.frames();
        for (int i = frames.size() - 1; i >= Math.max(0, frames.size() - 2); i--) {
            ClassFiles.Body body = files.bodyOf(
                            frames.get(i),
                            i + 1 < frames.size() ? frames.get(i + 1).method() : null)
                    .orElse(null);
            if (body != null
                    && body.calls.stream()
                            .anyMatch(call -> SUBMITS.matcher(call.type() + "." + call.method())
                                    .find())) {
                return true;
            }
            if (body == null || !body.returnsObject) {
                break;
            }
        }
        return false;
    }

    /** Whether the code that a holder is in names the entry point of another thread's borrow. */
    public boolean starts(Place holder, Borrow task) {
        List<Frame> frames = task.place().frames();
        if (frames.isEmpty()) {
            String repository = task.site().repositoryMethod();
            return repository != null
                    && reaches(holder, call -> (call.type() + "." + call.method()).endsWith("." + repository));
        }
        Frame entry = frames.get(0);
        if (holder.frames().isEmpty() || isSameTask(holder.frames().get(0), entry)) {
            return false;
        }
        // A task that is an object is started by making one.
        boolean object =
                entry.method().equals("run") || entry.method().equals("call") || entry.kind() == Frame.Kind.LAMBDA;
        return (entry.kind() == Frame.Kind.LAMBDA
                        && holder.fromHolder().stream().anyMatch(entry::sameMethod))
                || reaches(
                        holder,
                        call -> call.type().equals(entry.type())
                                ? call.method().equals(entry.method())
                                        || (object && call.method().equals("<init>"))
                                : call.toInterface()
                                        && call.method().equals(entry.method())
                                        && isApplication.test(call.type()));
    }

    private static boolean isSameTask(Frame one, Frame other) {
        return other.kind() == Frame.Kind.LAMBDA ? one.equals(other) : one.sameMethod(other);
    }

    private boolean reaches(Place holder, Predicate<ClassFiles.Call> wanted) {
        Set<ClassFiles.Call> seen = new HashSet<>();
        List<ClassFiles.Call> next = holder.fromHolder().stream()
                .map(frame -> new ClassFiles.Call(frame.type(), frame.method(), false))
                .toList();
        for (int depth = 0; depth < DEPTH; depth++) {
            next = next.stream()
                    .filter(call -> isApplication.test(call.type()) && seen.add(call))
                    .flatMap(call -> files.calls(call.type(), call.method()).stream())
                    .toList();
            if (next.stream().anyMatch(wanted)) {
                return true;
            }
        }
        return false;
    }
}
