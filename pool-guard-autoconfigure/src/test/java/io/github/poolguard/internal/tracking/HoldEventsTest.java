package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Postgres;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.ProxyConnection;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.work.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HoldEventsTest {

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final Map<Hold, List<String>> events = new ConcurrentHashMap<>();
    private final HoldListener listener = new HoldListener() {
        @Override
        public void asked(Hold hold) {
            note(hold, "asked");
        }

        @Override
        public void acquired(Hold hold) {
            note(hold, "acquired");
        }

        @Override
        public void ended(Hold hold) {
            note(hold, "ended");
        }
    };

    private void note(Hold hold, String event) {
        events.computeIfAbsent(hold, any -> new CopyOnWriteArrayList<>()).add(event);
    }

    private PoolTracker tracker(HikariDataSource pool, HoldListener... listeners) {
        return new PoolTracker(pool, Work::current, Jvm.real().clock(), listeners);
    }

    @Test
    void theEndComesOnceWhenSeveralThreadsCloseAtTheSameInstant() throws Exception {
        int rounds = 20_000;
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            PoolTracker tracker = tracker(pool, listener);
            AtomicReference<Connection> current = new AtomicReference<>();
            AtomicInteger closed = new AtomicInteger();
            // It spins, since a thread that has to be woken would always come second.
            Future<?> rival = threads.submit(() -> {
                while (closed.get() < rounds && !Thread.interrupted()) {
                    Connection connection = current.getAndSet(null);
                    if (connection == null) {
                        Thread.yield();
                    } else {
                        catchThrowable(connection::close);
                        closed.incrementAndGet();
                    }
                }
            });
            Random random = new Random(1);
            for (int round = 0; round < rounds; round++) {
                Connection connection = tracker.borrow();
                current.set(connection);
                IntStream.range(0, random.nextInt(40)).forEach(i -> Thread.onSpinWait());
                // Hikari's own close may throw when it is raced.
                catchThrowable(connection::close);
                while (closed.get() <= round) {
                    Thread.yield();
                }
            }
            rival.get();

            assertThat(events.values()).hasSize(rounds).containsOnly(List.of("asked", "acquired", "ended"));
        }
    }

    @Test
    void theEndComesOnceHoweverAHoldEndsAndWhileTheSamplerRuns() throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (HikariDataSource pool = Database.filled(database.pool(8))) {
            PoolTracker tracker = tracker(pool, listener);
            PoolObserver observer = new PoolObserver(
                    () -> HikariPools.gauges(pool),
                    tracker,
                    new ThreadInspector(new CodeReader(List.of(), null)),
                    DatabaseKind.POSTGRESQL,
                    Duration.ofSeconds(60),
                    0.65);
            List<Future<?>> workers = IntStream.range(0, 6)
                    .<Future<?>>mapToObj(seed -> threads.submit(() -> {
                        Random random = new Random(seed);
                        for (int i = 0; i < 100; i++) {
                            end(tracker, random.nextInt(16));
                        }
                        return null;
                    }))
                    .toList();
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(2))
                    .atMost(Duration.ofSeconds(60))
                    .until(() -> {
                        observer.tick(tracker.now());
                        return workers.stream().allMatch(Future::isDone);
                    });
            for (Future<?> worker : workers) {
                worker.get();
            }
            observer.tick(tracker.now());
            observer.tick(tracker.now());

            assertThat(events.values()).hasSize(600).containsOnly(List.of("asked", "acquired", "ended"));
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
    }

    private void end(PoolTracker tracker, int way) throws Exception {
        Connection connection = tracker.borrow();
        connection.setAutoCommit(way % 2 == 0);
        connection.createStatement().execute("select 1");
        Statement breaker = connection.createStatement();
        switch (way / 2) {
            case 0 -> connection.abort(Runnable::run);
            case 1 -> tracker.evict(connection);
            case 2 ->
                assertThatThrownBy(() -> breaker.execute("select pg_terminate_backend(pg_backend_pid())"))
                        .isInstanceOf(SQLException.class);
            case 3 -> connection.unwrap(ProxyConnection.class).close();
            case 4 -> threads.submit(() -> catchThrowable(connection::close)).get();
            default -> connection.close();
        }
        // Hikari has the others back already, so half of them are never closed.
        if (way / 2 == 0 || way % 2 == 0) {
            catchThrowable(connection::close);
            catchThrowable(connection::close);
        }
    }

    @Test
    void anAbortedConnectionIsHeldUntilHikariHasItsSlotBack() throws SQLException {
        try (HikariDataSource pool = Postgres.shared().newDatabase().pool(1)) {
            Connection connection = tracker(pool, listener).borrow();

            connection.abort(Runnable::run);
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isOne();
            assertThat(events.values()).containsExactly(List.of("asked", "acquired"));

            catchThrowable(connection::close);
            assertThat(events.values()).containsExactly(List.of("asked", "acquired", "ended"));
        }
    }

    @Test
    void aFailedAttemptEndsTooAndTheEndOfAHoldComesAfterTheReturn() throws SQLException {
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            pool.setConnectionTimeout(250);
            List<Integer> activeAtEnd = new ArrayList<>();
            HoldListener faulty = new HoldListener() {
                @Override
                public void asked(Hold hold) {
                    throw new IllegalStateException("injected");
                }

                @Override
                public void ended(Hold hold) {
                    activeAtEnd.add(pool.getHikariPoolMXBean().getActiveConnections());
                    throw new IllegalStateException("injected");
                }
            };
            PoolTracker tracker = tracker(pool, faulty, listener);

            try (Connection held = tracker.borrow()) {
                assertThatThrownBy(tracker::borrow).isInstanceOf(SQLTransientConnectionException.class);
                assertThat(held.isClosed()).isFalse();
            }

            assertThat(events.values())
                    .containsExactlyInAnyOrder(List.of("asked", "ended"), List.of("asked", "acquired", "ended"));
            assertThat(activeAtEnd).containsExactly(1, 0);
            assertThat(tracker.takeFault()).hasMessage("injected");
        }
    }
}
