package io.github.poolguard.report;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes Pool Guard's threads: daemons that exist only while they have work. */
final class Threads {

    private static final int QUEUE = 1000;

    private Threads() {}

    static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(null, task, "poolguard-" + name, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    /** When the queue is full, its oldest task is dropped. */
    static ThreadPoolExecutor pool(String name, int threads, int queue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(queue),
                task -> daemon(name, task),
                new ThreadPoolExecutor.DiscardOldestPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    static ThreadPoolExecutor single(String name) {
        return pool(name, 1, QUEUE);
    }

    /** Waits briefly: a probe that is stuck on a socket ends by its own timeout, and must not delay a shutdown. */
    static void stop(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(500, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
