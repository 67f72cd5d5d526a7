package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.tracking.SideConnections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Holds back the start of a pool while the probe uses one of its slots. A pool that is refused its first connection fails the
 * borrow at once, where a running one tries again. Hikari starts a pool under the pool's monitor, so this holds that monitor,
 * on a thread that does nothing else.
 */
final class StartHold {

    /** A server frees the slot of a closed session a moment later, and later still if it is far away. */
    private static final long SLOT_FREED_NANOS = 50_000_000;

    private static final long MONITOR_WAIT_MILLIS = 100;

    /** In case the probe's own thread is lost. */
    private static final long LONGEST_SECONDS = 15;

    private final Executor threads;
    private CountDownLatch held = new CountDownLatch(0);
    private long askedAt;

    interface Action {
        void run() throws InterruptedException;
    }

    StartHold(Executor threads) {
        this.threads = threads;
    }

    /** Runs the action, unless the pool is starting or has just started. One that hangs in its start is worth a look. */
    void around(HikariDataSource pool, long now, Action action) throws InterruptedException {
        if (held.getCount() > 0) {
            if (now - askedAt > SideConnections.TIMEOUT.toNanos()) {
                action.run();
            }
            return;
        }
        CountDownLatch taken = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        try {
            threads.execute(() -> hold(pool, taken, released));
            held = taken;
            askedAt = now;
            if (taken.await(MONITOR_WAIT_MILLIS, TimeUnit.MILLISECONDS) && pool.getHikariPoolMXBean() == null) {
                long began = System.nanoTime();
                action.run();
                // A reading takes at least eight round trips.
                TimeUnit.NANOSECONDS.sleep(Math.max(SLOT_FREED_NANOS, (System.nanoTime() - began) / 8));
            }
        } finally {
            released.countDown();
        }
    }

    private static void hold(HikariDataSource pool, CountDownLatch taken, CountDownLatch released) {
        synchronized (pool) {
            taken.countDown();
            try {
                released.await(LONGEST_SECONDS, TimeUnit.SECONDS);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
