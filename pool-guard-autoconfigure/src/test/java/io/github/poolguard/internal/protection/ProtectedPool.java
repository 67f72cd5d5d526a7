package io.github.poolguard.internal.protection;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Protection;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.tracking.PoolObserver;
import io.github.poolguard.internal.tracking.PoolTracker;
import io.github.poolguard.internal.tracking.RemoteCalls;
import io.github.poolguard.internal.tracking.ThreadInspector;
import io.github.poolguard.internal.work.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A real pool behind protection, whose loop the test turns itself. */
final class ProtectedPool implements AutoCloseable {
    final HikariDataSource pool;
    final PoolTracker tracker;
    final PoolProtection protection;

    volatile Runnable onNaming = () -> {};
    volatile long skippedNanos;

    private final ThreadLocal<Work> work = new ThreadLocal<>();
    private final LongSupplier clock;
    private final PoolObserver observer;
    private final ThreadInspector inspector =
            new ThreadInspector(new CodeReader(List.of("io.github.poolguard.internal.protection"), null));
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    ProtectedPool(HikariDataSource pool, Duration maxWait, Duration reclaimAfter) {
        Jvm jvm = Jvm.real();
        this.pool = pool;
        this.clock = () -> jvm.now() + skippedNanos;
        this.tracker = new PoolTracker(pool, work::get, clock);
        this.observer = new PoolObserver(
                () -> HikariPools.gauges(pool),
                tracker,
                inspector,
                DatabaseKind.POSTGRESQL,
                Duration.ofSeconds(60),
                0.65);
        Function<Hold, String> names = hold -> {
            onNaming.run();
            return inspector.workOf(hold);
        };
        this.protection = new PoolProtection(
                new PoolProtection.Shared(
                        new ProtectionSettings(maxWait, reclaimAfter), new RequestThreads(200), names, clock),
                "pool",
                pool,
                tracker,
                observer);
        tick();
    }

    void tick() {
        inspector.renew(new RemoteCalls(clock));
        observer.tick(clock.getAsLong());
        protection.tick(clock.getAsLong());
    }

    /** With the loop running all the while. */
    void skipSeconds(int seconds) {
        for (int i = 0; i < seconds; i++) {
            skippedNanos += Nanos.seconds(1);
            tick();
        }
    }

    Protection report() {
        tick();
        return protection.follow("pool", observer.snapshot(), null);
    }

    /** Turns the loop until this holds. */
    void runUntil(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .until(() -> {
                    report();
                    return condition.call();
                });
    }

    int waiting() {
        return observer.pressure().waiting();
    }

    <T> Future<T> request(String route, Callable<T> task) {
        return run(new Work(Work.Kind.REQUEST, () -> route), task, true);
    }

    <T> Future<T> job(Callable<T> task) {
        return job("job", task);
    }

    <T> Future<T> job(String name, Callable<T> task) {
        return run(new Work(Work.Kind.TASK, () -> name), task, true);
    }

    /** A request that is still under way, and keeps its connection. */
    Future<Connection> holding(String route) {
        return run(new Work(Work.Kind.REQUEST, () -> route), tracker::borrow, false);
    }

    private <T> Future<T> run(Work run, Callable<T> task, boolean ends) {
        return threads.submit(() -> {
            work.set(run);
            try {
                return task.call();
            } finally {
                if (ends) {
                    run.end();
                }
            }
        });
    }

    /** Borrows and returns. */
    boolean use() throws SQLException {
        try (Connection connection = tracker.borrow()) {
            return !connection.isClosed();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        protection.close();
        pool.close();
    }
}
