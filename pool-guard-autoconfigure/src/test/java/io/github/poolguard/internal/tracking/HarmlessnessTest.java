package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import com.example.support.Contexts;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.stack.CodeReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HarmlessnessTest {

    @Test
    void aFaultInTrackingNeverReachesTheCallerOrStrandsAConnection() throws SQLException {
        Random random = new Random(3);
        AtomicLong clock = new AtomicLong();
        Runnable sometimesFails = () -> {
            if (random.nextInt(8) == 0) {
                throw new OutOfMemoryError("injected");
            }
        };
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            PoolTracker tracker = new PoolTracker(
                    pool,
                    () -> {
                        sometimesFails.run();
                        return null;
                    },
                    () -> {
                        sometimesFails.run();
                        return clock.incrementAndGet();
                    });
            PoolObserver observer = new PoolObserver(
                    () -> HikariPools.gauges(pool),
                    tracker,
                    new ThreadInspector(new CodeReader(List.of(), null)),
                    DatabaseKind.OTHER,
                    Duration.ofSeconds(60),
                    0.65);
            observer.tick(clock.incrementAndGet());
            for (int i = 0; i < 2000; i++) {
                try (Connection connection = tracker.borrow();
                        Statement statement = connection.createStatement()) {
                    connection.setAutoCommit(i % 2 == 0);
                    assertThat(statement.executeQuery("select 1").next()).isTrue();
                }
                assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            }
            observer.tick(clock.incrementAndGet());
            assertThat(observer.snapshot().holders()).isEmpty();
            assertThat(tracker.takeFault()).hasMessage("injected");
        }
    }

    @Test
    void theBooksEndAtZeroHoweverConnectionsAreGivenBack() {
        Contexts.on(Postgres.shared().newDatabase())
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=6")
                .run(context -> {
                    HikariDataSource pool = context.getBean(HikariDataSource.class);
                    pool.getConnection().close();
                    ExecutorService threads = Executors.newCachedThreadPool();
                    AtomicInteger borrows = new AtomicInteger(1);
                    List<Callable<Void>> workers = IntStream.range(0, 12)
                            .<Callable<Void>>mapToObj(seed -> () -> {
                                Random random = new Random(seed);
                                for (int i = 0; i < 300; i++) {
                                    misuse(pool, random.nextInt(100), threads, borrows);
                                }
                                return null;
                            })
                            .toList();
                    for (Future<Void> worker : threads.invokeAll(workers)) {
                        worker.get();
                    }
                    threads.shutdown();
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    Reports.eventually(guard, 20, report -> {
                        PoolReport books = report.pools().get("dataSource");
                        assertThat(books)
                                .extracting(
                                        PoolReport::active,
                                        PoolReport::waiting,
                                        PoolReport::leaked,
                                        PoolReport::timeouts)
                                .containsExactly(0, 0, 0, 0L);
                        assertThat(guard.pool("dataSource").orElseThrow().holders())
                                .isEmpty();
                        assertThat(books.littlesLaw().borrowsPerSecond()
                                        * books.littlesLaw().windowSeconds())
                                .isCloseTo(borrows.get(), within(1.0));
                    });
                });
    }

    private static void misuse(HikariDataSource pool, int way, ExecutorService others, AtomicInteger borrows)
            throws Exception {
        if (way < 10) {
            Thread.currentThread().interrupt();
        }
        Connection connection;
        try {
            connection = pool.getConnection();
        } catch (SQLException interrupted) {
            assertThat(interrupted.getCause()).isInstanceOf(InterruptedException.class);
            return;
        } finally {
            Thread.interrupted();
        }
        borrows.incrementAndGet();
        connection.setAutoCommit(way % 2 == 0);
        connection.createStatement().execute("select 1");
        if (way == 10) {
            connection.abort(Runnable::run);
        } else if (way == 11) {
            pool.evictConnection(connection);
            return;
        } else if (way > 70) {
            others.submit(() -> catchThrowable(connection::close)).get();
        }
        // Closing an aborted connection throws, with or without Pool Guard.
        Throwable first = catchThrowable(connection::close);
        assertThat(first == null || way == 10).isTrue();
        connection.close();
    }
}
