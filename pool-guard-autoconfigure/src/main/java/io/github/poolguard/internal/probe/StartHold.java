package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Holds back the start of a pool while the probe uses one of its slots. A pool that is refused its first connection fails the
 * borrow at once, where a running one tries again. Hikari starts a pool under the pool's monitor, so this holds that monitor,
 * on a thread that does nothing else.
 */
final class StartHold {

    /** A server frees the slot of a closed session a moment later, and later still if it is far away. */
    private static final long SLOT_FREED_NANOS = 50_000_000;

    /** At least, so the reading's time over this is no less than one round trip. */
    private static final int ROUND_TRIPS_IN_A_READING = 8;
    /** A pool that keeps its monitor for longer is starting. */
    private static final long MONITOR_WAIT_MILLIS = 100;

    /** In case the probe's own thread is lost. */
    private static final long LONGEST_SECONDS = 15;

    private final ProbedServer server;
    private CountDownLatch taken = new CountDownLatch(0);
    private CountDownLatch released = new CountDownLatch(0);
    private long askedAt;

    StartHold(ProbedServer server) {
        this.server = server;
    }

    /** Whether the pool was found starting a short while ago, and still is. A start that hangs is worth a look. */
    boolean poolIsStarting() {
        return taken.getCount() > 0 && server.jvm.now() - askedAt <= SideConnections.TIMEOUT.toNanos();
    }

    /** Returns whether the probe may go ahead, which it may not if the pool has begun to start. Call {@link #release} in any case. */
    boolean take(HikariDataSource pool) throws InterruptedException {
        if (taken.getCount() > 0) {
            return !poolIsStarting();
        }
        CountDownLatch take = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        askedAt = server.jvm.now();
        released = release;
        server.threads.execute(() -> hold(pool, take, release));
        taken = take;
        return take.await(MONITOR_WAIT_MILLIS, TimeUnit.MILLISECONDS) && pool.getHikariPoolMXBean() == null;
    }

    void release() throws InterruptedException {
        try {
            if (released.getCount() > 0
                    && taken.getCount() == 0
                    && !Thread.currentThread().isInterrupted()) {
                TimeUnit.NANOSECONDS.sleep(
                        Math.max(SLOT_FREED_NANOS, (server.jvm.now() - askedAt) / ROUND_TRIPS_IN_A_READING));
            }
        } finally {
            released.countDown();
        }
    }

    private static void hold(HikariDataSource pool, CountDownLatch take, CountDownLatch release) {
        synchronized (pool) {
            take.countDown();
            try {
                release.await(LONGEST_SECONDS, TimeUnit.SECONDS);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
