package io.github.poolguard.internal.work;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** One run of a unit of work: a request, a task or the start of the application. Thread-safe. */
public final class Work {

    /** How much is known of a run. */
    public enum Kind {
        /** All that it borrows is due back when it ends. */
        REQUEST,
        /** It may run for as long as the application does, and keep a connection on purpose. */
        TASK,
        START_UP,
        /** Its name has been passed to this thread, which may go on after it has ended. */
        NAME_ONLY
    }

    /** Only ever set for the length of a call, so that nothing of ours stays on a container's threads. */
    private static final ThreadLocal<@Nullable Work> CURRENT = new ThreadLocal<>();

    private final Kind kind;
    private final @Nullable Work request;
    private final Map.@Nullable Entry<String, String> method;
    private volatile Supplier<String> name;
    private volatile boolean ended;
    private volatile boolean suspended;
    private boolean reactiveRequest;

    /** Creates a run. Its name is worked out only if it borrows, and then on another thread. */
    public Work(Kind kind, Supplier<String> name) {
        this(kind, name, null, null);
    }

    private Work(Kind kind, Supplier<String> name, @Nullable Work request, Map.@Nullable Entry<String, String> method) {
        this.method = method;
        this.kind = kind;
        this.name = name;
        this.request = request;
    }

    /** A run of a task's method. */
    static Work task(Class<?> type, String method) {
        return new Work(
                Kind.TASK, () -> WorkNames.method(type.getName(), method), null, Map.entry(type.getName(), method));
    }

    /** A request that has no thread of its own. Tasks that it starts get its name, and may outlast it. */
    static Work reactiveRequest(Supplier<String> name) {
        Work request = new Work(Kind.NAME_ONLY, name);
        request.reactiveRequest = true;
        return request;
    }

    /** Whether a client is known to be waiting for the answer. */
    public boolean isOpenRequest() {
        return (kind == Kind.REQUEST || reactiveRequest) && !ended();
    }

    /** The class and name of a task's method. */
    public Map.@Nullable Entry<String, String> method() {
        return method;
    }

    /** What the calling thread is doing, if anything has marked it. */
    public static @Nullable Work current() {
        return CURRENT.get();
    }

    /** The calling thread's trace id, unchecked. Tracing libraries keep it in the logging context. */
    public static @Nullable String currentTraceId() {
        return MDC.get("traceId");
    }

    /** Marks the calling thread, and returns the earlier mark, which the caller must set again when it is done. */
    static @Nullable Work mark(@Nullable Work work) {
        Work earlier = CURRENT.get();
        CURRENT.set(work);
        return earlier;
    }

    /** Ends the calling thread's run, and sets the earlier mark again. */
    static void endCurrent(@Nullable Work earlier) {
        Work run = mark(earlier);
        if (run != null) {
            run.end();
        }
    }

    /** Whether the calling thread is inside a run. A task that it executes in passing is then part of that run. */
    static boolean isUnderWay() {
        return hasKnownEnd(CURRENT.get());
    }

    public static boolean hasKnownEnd(@Nullable Work work) {
        return work != null && work.kind != Kind.NAME_ONLY;
    }

    /** A part of this request that runs on another thread. */
    Work part() {
        return new Work(kind, this::name, this, null);
    }

    Work nameOnly() {
        return kind == Kind.NAME_ONLY ? this : new Work(Kind.NAME_ONLY, this::name);
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name.get();
    }

    void rename(Supplier<String> better) {
        name = better;
    }

    public void end() {
        ended = true;
    }

    public boolean ended() {
        return ended && (request == null || request.ended);
    }

    void suspended(boolean now) {
        suspended = now;
    }

    /** Whether the request has left this run's thread and goes on asynchronously. */
    public boolean suspended() {
        return (suspended || ended) && !ended();
    }
}
