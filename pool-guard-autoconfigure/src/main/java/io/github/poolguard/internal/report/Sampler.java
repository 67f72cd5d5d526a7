package io.github.poolguard.internal.report;

import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.support.Nanos;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The background loop of one run of the application: ten samples and one report a second. Nothing that is thrown ends it. */
final class Sampler {

    /** Often enough to catch a hold that matters, and seldom enough to cost next to nothing. */
    private static final long TICK = Nanos.seconds(0.1);

    private static final long REPORT = Nanos.seconds(1);

    /** A report may be late by a long garbage collection without being called stale. */
    private static final long STALE = 5 * REPORT;

    private final PoolRegistry registry;
    private final Jvm jvm;
    private final Reporter reporter;
    private final Consumer<ReportState> publisher;
    private final Deliveries deliveries;
    private final AtomicBoolean poolsChanged = new AtomicBoolean(true);
    private final AtomicBoolean hurried = new AtomicBoolean();

    private volatile @Nullable Thread thread;
    private volatile boolean running = true;
    private volatile @Nullable Throwable lastFault;

    /** When the last published report was begun, or the first became due; 0 while there is no pool to report on. */
    private volatile long renewedAt;

    private long triedAt;
    private boolean reported;

    Sampler(PoolRegistry registry, Reporter reporter, Consumer<ReportState> publisher, Deliveries deliveries) {
        this.deliveries = deliveries;
        this.registry = registry;
        this.jvm = registry.jvm();
        this.reporter = reporter;
        this.publisher = publisher;
    }

    /** Takes the first sample at once. The first report and probe load many classes, so they let start-up have a second to end. */
    void start() {
        try {
            reporter.search();
            reporter.refreshPools();
            reporter.tick();
            if (registry.isEmpty()) {
                publisher.accept(reporter.report());
            }
        } catch (Throwable thrown) {
            lastFault = thrown;
        }
        registry.onAdded(this::poolAdded);
        if (!registry.isEmpty()) {
            poolAdded();
        }
    }

    /** With no pool there is no thread. */
    private synchronized void poolAdded() {
        poolsChanged.set(true);
        if (renewedAt == 0) {
            renewedAt = jvm.now();
        }
        ensureThread();
    }

    /** If the JVM can start no thread now, the next reader of the report tries again. */
    synchronized void ensureThread() {
        Thread present = thread;
        if (running && renewedAt != 0 && (present == null || !present.isAlive())) {
            try {
                Thread next = jvm.thread("sampler", this::survive);
                next.start();
                thread = next;
            } catch (Throwable thrown) {
                lastFault = thrown;
            }
        }
    }

    /** The age of the last report if it is overdue, and otherwise 0. */
    long staleSeconds() {
        long since = renewedAt;
        long age = since == 0 ? 0 : jvm.now() - since;
        return age < STALE ? 0 : age / REPORT;
    }

    @Nullable
    Throwable lastFault() {
        return lastFault;
    }

    /** Asks for a report now. */
    void hurry() {
        hurried.set(true);
        ensureThread();
        LockSupport.unpark(thread);
    }

    void stop() {
        synchronized (this) {
            running = false;
        }
        Thread last = thread;
        if (last != null) {
            LockSupport.unpark(last);
            try {
                last.join(1000);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        reporter.stop();
    }

    /** The handler does nothing that needs memory, and stands outside the loop that the JVM compiles, where a full heap can skip it. */
    private void survive() {
        while (running) {
            try {
                loop();
            } catch (Throwable thrown) {
                lastFault = thrown;
                LockSupport.parkNanos(TICK);
            }
        }
        reporter.close();
    }

    private void loop() {
        if (triedAt == 0) {
            triedAt = jvm.now();
        }
        while (running) {
            // An interrupt would end every pause at once.
            Thread.interrupted();
            // Jittered, so that samples do not fall in step with periodic work.
            long pause = ThreadLocalRandom.current().nextLong(TICK * 8 / 10, TICK * 12 / 10);
            long due = jvm.now() + pause;
            LockSupport.parkNanos(pause);
            queueForCpu();
            reporter.woke(jvm.now() - due);
            if (running) {
                round(hurried.getAndSet(false) || jvm.now() - triedAt >= REPORT - TICK / 2);
            }
        }
    }

    /** A scheduler lets a thread that has slept go first, so only by giving way does it wait as long as the application's do. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void queueForCpu() {
        // The first may only use up the credit that sleeping earned.
        Thread.yield();
        Thread.yield();
    }

    private void round(boolean due) {
        if (due) {
            triedAt = jvm.now();
            reporter.awaitFirstSearch();
        }
        if (poolsChanged.getAndSet(false) || due) {
            reporter.refreshPools();
        }
        if (reporter.tick() || due) {
            triedAt = jvm.now();
            Optional.ofNullable(lastFault).ifPresent(reporter::noteFault);
            ReportState latest = reporter.report();
            publisher.accept(latest);
            renewedAt = triedAt;
            lastFault = null;
            reported = true;
            deliveries.publish(latest.report());
            reporter.search();
        }
        if (reported) {
            reporter.probe();
        }
    }
}
