package io.github.poolguard.internal.protection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Postgres;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.BorrowRefusedException;
import io.github.poolguard.Protection;
import io.github.poolguard.internal.support.Nanos;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Borrowers are virtual threads, of which the test's machine may have only two running at once. */
@Execution(ExecutionMode.CONCURRENT)
@Isolated("It keeps the cores busy, which would starve the staged incidents")
class PoolProtectionTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    private final Database database = Postgres.shared().newDatabase();

    private ProtectedPool protect(int size, Duration maxWait) {
        HikariDataSource pool = database.pool(size);
        pool.setAllowPoolSuspension(true);
        pool.setConnectionTimeout(30_000);
        return new ProtectedPool(Database.filled(pool), maxWait, null);
    }

    @Test
    void permitsAreNeitherLostNorDoubledHoweverBorrowsEnd() throws Exception {
        try (ProtectedPool pool = protect(4, Duration.ofMillis(20))) {
            AtomicInteger refused = new AtomicInteger();
            List<Future<?>> workers = new ArrayList<>();
            for (int seed = 0; seed < 12; seed++) {
                Random random = new Random(seed);
                workers.add(pool.job(() -> {
                    for (int i = 0; i < 150; i++) {
                        int way = random.nextInt(60);
                        Future<?> borrow = random.nextInt(4) == 0 && way != 3
                                ? pool.job(() -> end(pool, way))
                                : pool.request("GET /" + random.nextInt(3), () -> end(pool, way));
                        if (random.nextInt(10) == 0) {
                            LockSupport.parkNanos(random.nextInt(2_000_000));
                            borrow.cancel(true);
                        } else if (catchThrowable(borrow::get) instanceof ExecutionException failed
                                && failed.getCause() instanceof BorrowRefusedException) {
                            refused.incrementAndGet();
                        }
                    }
                    return null;
                }));
            }
            Random sizes = new Random(1);
            pool.runUntil(() -> {
                pool.pool.getHikariConfigMXBean().setMaximumPoolSize(3 + sizes.nextInt(2));
                return workers.stream().allMatch(Future::isDone);
            });
            pool.pool.getHikariConfigMXBean().setMaximumPoolSize(4);
            pool.runUntil(() -> pool.pool.getHikariPoolMXBean().getIdleConnections() == 4 && pool.waiting() == 0);
            assertThat(refused).hasPositiveValue();
            assertThat(pool.protection.fault()).isEmpty();

            // What the gate has learnt is forgotten by then. Exactly four can be had: the fifth waits in the gate, not
            // in Hikari.
            pool.skippedNanos = Duration.ofMinutes(11).toNanos();
            pool.runUntil(() -> pool.report().active());
            for (int i = 0; i < 4; i++) {
                String name = "job" + i;
                Future<Connection> held = pool.job(name, pool.tracker::borrow);
                pool.runUntil(held::isDone);
                assertThat(held.get().isValid(5)).isTrue();
            }
            Future<Boolean> fifth = pool.job(pool::use);
            pool.runUntil(() -> pool.waiting() == 1);
            assertThat(fifth).isNotDone();
            assertThat(pool.pool.getHikariPoolMXBean().getThreadsAwaitingConnection())
                    .isZero();
        }
    }

    private static Object end(ProtectedPool pool, int way) throws SQLException {
        try (Connection connection = pool.tracker.borrow()) {
            switch (way) {
                case 0 -> connection.abort(Runnable::run);
                case 1 -> pool.tracker.evict(connection);
                case 2 -> connection.createStatement().execute("select pg_terminate_backend(pg_backend_pid())");
                case 3 -> pool.use();
                case 4 -> connection.close();
                case 5 -> LockSupport.parkNanos(100_000_000);
                default -> Thread.yield();
            }
        }
        return null;
    }

    @Test
    void manyThreadsNeverHaveMorePermitsThanThePoolHasConnections() throws Exception {
        try (ProtectedPool pool =
                        new ProtectedPool(Database.filled(Contexts.h2().pool(8)), PATIENT, null);
                ExecutorService threads = Executors.newFixedThreadPool(8)) {
            pool.pool.getHikariConfigMXBean().setMaximumPoolSize(3);
            pool.tick();
            AtomicInteger inside = new AtomicInteger();
            AtomicInteger most = new AtomicInteger();
            // Hikari still has eight, so only the gate holds them to three.
            List<Future<Object>> workers = Stream.generate(() -> threads.submit(() -> {
                        for (int i = 0; i < 5000; i++) {
                            try (Connection _ = pool.tracker.borrow()) {
                                most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                                Thread.yield();
                                inside.decrementAndGet();
                            }
                        }
                        return null;
                    }))
                    .limit(8)
                    .toList();
            pool.runUntil(() -> workers.stream().allMatch(Future::isDone));

            for (Future<Object> worker : workers) {
                worker.get();
            }
            assertThat(most).hasValue(3);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aSmallPoolServesEverybodyInTurn(int size) throws Exception {
        try (ProtectedPool pool = protect(size, PATIENT)) {
            List<Future<Boolean>> all = IntStream.range(0, 500)
                    .mapToObj(i -> i % 5 == 0 ? pool.job(pool::use) : pool.request("GET /" + i % 3, pool::use))
                    .toList();
            pool.runUntil(() -> all.stream().allMatch(Future::isDone));

            assertThat(all).allMatch(Future::resultNow);
        }
    }

    @Test
    void aRequestIsRefusedAndAJobWaitsUntilHikarisTimeout() throws Exception {
        try (ProtectedPool pool = protect(1, Duration.ofMillis(50))) {
            pool.holding("GET /hang").get();
            Future<Boolean> job = pool.job(pool::use);

            assertThatThrownBy(pool.request("GET /next", pool::use)::get)
                    .cause()
                    .isInstanceOfSatisfying(BorrowRefusedException.class, refusal -> {
                        assertThat(refusal.work()).isEqualTo("GET /next");
                        assertThat(refusal.getSQLState()).isNull();
                    });
            pool.runUntil(() -> pool.waiting() == 1);
            assertThat(pool.report().refusedByWork()).containsOnly(entry("GET /next", 1L));

            pool.skipSeconds(15);
            assertThat(job).isNotDone();
            pool.skipSeconds(15);
            pool.runUntil(job::isDone);
            assertThat(job.exceptionNow())
                    .isExactlyInstanceOf(SQLTransientConnectionException.class)
                    .hasMessageContaining("Connection is not available, request timed out");
        }
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() throws Exception {
        try (ProtectedPool pool = protect(1, PATIENT)) {
            pool.holding("GET /hang").get();

            assertThat(pool.job(() -> {
                                Thread.currentThread().interrupt();
                                assertThatThrownBy(pool::use)
                                        .isExactlyInstanceOf(SQLException.class)
                                        .hasMessageContaining("Interrupted");
                                return Thread.interrupted();
                            })
                            .get())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fault", "loop stops", "context stops"})
    void waitersPassToHikariWhenProtectionCannotWork(String trouble) throws Exception {
        try (ProtectedPool pool = protect(2, PATIENT)) {
            pool.request("GET /other", pool::use).get();
            pool.holding("GET /hang").get();
            pool.skippedNanos += Nanos.seconds(1);
            Future<Connection> limited = pool.holding("GET /hang");
            pool.runUntil(() -> !pool.report().limited().isEmpty());

            switch (trouble) {
                case "fault" -> {
                    pool.onNaming = () -> {
                        throw new OutOfMemoryError("injected");
                    };
                    pool.job(pool::use);
                }
                case "loop stops" -> pool.skippedNanos += Nanos.seconds(6);
                default -> pool.protection.close();
            }

            limited.get(20, TimeUnit.SECONDS).close();
            assertThat(pool.request("GET /hang", pool::use).get()).isTrue();
            assertThat(pool.protection.fault().isPresent()).isEqualTo(trouble.equals("fault"));

            pool.onNaming = () -> {};
            pool.skippedNanos += Nanos.seconds(61);
            assertThat(pool.report().active()).isEqualTo(!trouble.equals("context stops"));
        }
    }

    @Test
    void aSuspendedPoolRefusesNobody() throws Exception {
        try (ProtectedPool pool = protect(2, Duration.ofMillis(500))) {
            pool.pool.getHikariPoolMXBean().suspendPool();
            List<Future<Boolean>> all = Stream.generate(() -> pool.request("GET /a", pool::use))
                    .limit(10)
                    .toList();
            pool.runUntil(() -> pool.waiting() == 10);
            pool.skippedNanos += Nanos.seconds(3);
            assertThat(pool.report().active()).isFalse();

            pool.pool.getHikariPoolMXBean().resumePool();
            pool.runUntil(() -> all.stream().allMatch(Future::isDone));
            assertThat(all).allMatch(Future::resultNow);
        }
    }

    @Test
    void aPoolThatCannotFillKeepsItsReserveOutOfWhatItHas() throws Exception {
        database.admin().execute("alter role " + database.user() + " connection limit 5");
        try (ProtectedPool pool = new ProtectedPool(database.pool(10), Duration.ofSeconds(2), null)) {
            pool.request("GET /other", pool::use).get();
            pool.runUntil(() -> pool.pool.getHikariPoolMXBean().getTotalConnections() == 5
                    && pool.report().reserved() == 1);

            IntStream.range(0, 10).forEach(_ -> pool.holding("GET /hang"));
            pool.runUntil(() -> !pool.report().limited().isEmpty());

            assertThat(pool.report().limited())
                    .extracting(Protection.Limit::holding)
                    .containsExactly(4);
            assertThat(pool.request("GET /other", pool::use).get()).isTrue();
        }
    }

    @Test
    void aSubclassStillMakesEachConnectionAndItsRequestsWaitNoLonger() throws Exception {
        AtomicInteger made = new AtomicInteger();
        HikariDataSource own = new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                made.incrementAndGet();
                return super.getConnection();
            }
        };
        database.configure(own, 1);
        own.setConnectionTimeout(30_000);
        try (ProtectedPool pool = new ProtectedPool(own, Duration.ofMillis(100), null);
                Connection _ = own.getConnection()) {
            assertThatThrownBy(pool.request("GET /a", pool::use)::get)
                    .cause()
                    .isInstanceOf(BorrowRefusedException.class)
                    .hasCauseInstanceOf(SQLTransientConnectionException.class);
            own.getHikariConfigMXBean().setMaximumPoolSize(2);
            pool.runUntil(() -> catchThrowable(pool.request("GET /a", pool::use)::get) == null);
            assertThat(made).hasValue(2);
        }
    }

    @Test
    void onlyALeakIsReclaimed() throws Exception {
        try (ProtectedPool pool =
                new ProtectedPool(Database.filled(database.pool(6)), PATIENT, Duration.ofSeconds(10))) {
            Connection leaked =
                    pool.request("GET /leak", () -> after(pool, "select 1")).get();
            Connection lock = pool.request("GET /elect", () -> after(pool, "select pg_advisory_lock(1)"))
                    .get();
            Connection handedOver =
                    pool.request("GET /start", () -> after(pool, "select 1")).get();
            Connection slow = pool.holding("GET /slow").get();
            for (int second = 1; second <= 60; second++) {
                handedOver.createStatement().execute("select 1");
                pool.skippedNanos += Nanos.seconds(1);
                assertThat(pool.report().reclaimed()).hasSizeLessThanOrEqualTo(second < 5 ? 0 : 1);
            }

            assertThat(pool.report().reclaimed())
                    .extracting(Protection.Reclaimed::work, Protection.Reclaimed::connections)
                    .containsExactly(tuple("GET /leak", 1L));
            assertThat(List.of(lock, handedOver, slow))
                    .allSatisfy(connection -> assertThat(connection.isValid(5)).isTrue());
            await().until(() -> !leaked.isValid(5));
            pool.runUntil(() -> pool.pool.getHikariPoolMXBean().getIdleConnections() == 3);
        }
    }

    private static Connection after(ProtectedPool pool, String sql) throws SQLException {
        Connection connection = pool.tracker.borrow();
        connection.createStatement().execute(sql);
        return connection;
    }
}
