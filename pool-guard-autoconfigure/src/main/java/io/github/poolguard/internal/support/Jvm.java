package io.github.poolguard.internal.support;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The clocks and threads that Pool Guard runs on. Its threads are daemons that exist only while they have work.
 *
 * @param clock positive nanoseconds, for every duration
 * @param wallClock only for the times that are shown, as it can be set back
 */
public record Jvm(LongSupplier clock, InstantSource wallClock, ThreadFactory threads) {

    /** Outlasts the gaps between reports, and no more. */
    private static final int IDLE_SECONDS = 5;

    public static Jvm real() {
        long origin = System.nanoTime() - 1;
        return new Jvm(
                () -> System.nanoTime() - origin, InstantSource.system(), task -> new Thread(null, task, "", 0, false));
    }

    public long now() {
        return clock.getAsLong();
    }

    /** Makes a thread, and does not start it. */
    public Thread thread(String name, Runnable task) {
        Thread thread = threads.newThread(task);
        thread.setName("poolguard-" + name);
        thread.setDaemon(true);
        // Tasks report their own faults. The application's handler might end the JVM.
        thread.setUncaughtExceptionHandler((dead, fault) -> {});
        return thread;
    }

    /** One thread. When its queue is full, the oldest task is dropped. */
    public ExecutorService inTurn(String name, int queue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                1,
                1,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(queue),
                task -> thread(name, task),
                new ThreadPoolExecutor.DiscardOldestPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** A thread for each task at once, so that none waits for another. The caller bounds their number. */
    public ExecutorService sideBySide(String name) {
        return new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                task -> thread(name, task));
    }

    /** Interrupts the tasks, and waits at most this long for them to end. */
    public static void stop(ExecutorService pool, Duration patience) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
