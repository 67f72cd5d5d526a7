package io.github.poolguard.internal.gate;

import org.jspecify.annotations.Nullable;

/** What one thread is doing for a test: the test itself, a request, or something that it has started. */
final class Task {

    private static final ThreadLocal<@Nullable Task> CURRENT = new InheritableThreadLocal<>() {
        @Override
        protected @Nullable Task childValue(@Nullable Task parent) {
            return parent == null ? null : new Task(parent.test, Thread.currentThread(), false);
        }
    };

    /** Absent for background work. */
    final @Nullable TestRun test;

    /** The thread that started it, and may be waiting for it. */
    final @Nullable Thread starter;

    /** False for a thread that was only created by a test, and may be pooled and serve others later. */
    final boolean bounded;

    /** Whether the starter has been given its time to wait, and did not. */
    boolean starterHasGoneOn;

    private @Nullable Task earlier;
    private boolean hadTransaction;
    private boolean awaited;
    private volatile boolean ended;

    Task(@Nullable TestRun test, @Nullable Thread starter, boolean bounded) {
        this.test = test;
        this.starter = starter;
        this.bounded = bounded;
    }

    static Task of(@Nullable TestRun test) {
        return new Task(test, null, true);
    }

    static @Nullable Task current() {
        return CURRENT.get();
    }

    /** Whose work the calling thread is doing, as far as is known without its stack. */
    static @Nullable TestRun currentTest() {
        Task task = current();
        return task != null && task.test != null && (task.bounded || task.test.isRunning()) ? task.test : null;
    }

    /** Carries the calling thread's test over to whichever thread runs this. */
    static Runnable carrying(Runnable work) {
        Task task = new Task(currentTest(), Thread.currentThread(), true).begun();
        return () -> {
            task.enter();
            try {
                work.run();
            } finally {
                task.leave();
            }
        };
    }

    /** From here its test waits a little for it to end. */
    Task begun() {
        awaited = test != null;
        if (test != null) {
            test.unfinished.incrementAndGet();
        }
        return this;
    }

    Task enter() {
        earlier = CURRENT.get();
        hadTransaction = Transactions.isActive();
        CURRENT.set(this);
        return this;
    }

    void leave() {
        ended = true;
        CURRENT.set(earlier);
        if (test != null && test.gate != null && !hadTransaction) {
            Transactions.forgetAbandoned();
        }
        if (test != null && awaited) {
            test.unfinished.decrementAndGet();
        }
    }

    boolean ended() {
        return ended;
    }
}
