package com.example.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Abuses every bounded structure, round after round, and fails if the heap keeps growing.  Needs a small heap. */
public final class Soak {

    private static final int ROUNDS = 10;
    private static final int WAITERS = 10_000;
    private static final long TOLERATED_GROWTH = 3_000_000;

    private Soak() {}

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context =
                Boot.application(true, NullDriver.URL).run()) {
            PoolGuard guard = context.getBean(PoolGuard.class);
            DataSource pool = context.getBean(DataSource.class);
            List<Long> heap = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                distinctStatements(pool, round);
                int waiting = crowd(pool, guard);
                if (waiting != WAITERS) {
                    throw new IllegalStateException("The report saw " + waiting + " waiters");
                }
                churn(guard, round);
                Thread.sleep(2000);
                heap.add(Samples.heapAfterCollection());
                System.out.printf(
                        Locale.ROOT,
                        "round %2d: %.1f MB of %d, %d seen waiting, %d pool left%n",
                        round + 1,
                        heap.get(round) / 1e6,
                        Runtime.getRuntime().maxMemory() / 1_000_000,
                        waiting,
                        guard.report().pools().size());
            }
            if (heap.get(ROUNDS - 1) - heap.get(ROUNDS / 2 - 1) > TOLERATED_GROWTH) {
                throw new IllegalStateException("The heap is growing");
            }
        }
    }

    private static void distinctStatements(DataSource pool, int round) throws SQLException {
        String huge = "x".repeat(1_000_000);
        for (int i = 0; i < 100_000; i++) {
            try (Connection connection = pool.getConnection()) {
                connection
                        .prepareStatement("select c" + round + "_" + i + (i % 200 == 0 ? huge : ""))
                        .executeQuery();
                NullDriver.pause(i % 200 == 0 ? 2_000_000 : 0);
            }
        }
    }

    /** Keeps the pool empty while the waiters pile up, and returns how many the report saw. */
    private static int crowd(DataSource pool, PoolGuard guard) throws Exception {
        List<Connection> held = new ArrayList<>();
        while (held.size() < 10) {
            held.add(pool.getConnection());
        }
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
        IntStream.range(0, WAITERS).forEach(i -> virtual.execute(() -> new JdbcTemplate(pool).execute("0")));
        Thread.sleep(3000);
        int waiting = guard.pool("dataSource").orElseThrow().pool().waiting();
        for (Connection connection : held) {
            connection.close();
        }
        virtual.shutdown();
        if (!virtual.awaitTermination(1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("The waiters were not served");
        }
        return waiting;
    }

    private static void churn(PoolGuard guard, int round) throws InterruptedException {
        List<HikariDataSource> pools = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(NullDriver.URL + round + "-" + i);
            pool.setMaximumPoolSize(1);
            pools.add(guard.watch("tenant-" + round + "-" + i, pool));
            new JdbcTemplate(pools.get(i)).execute("0");
        }
        Thread.sleep(1500);
        pools.forEach(HikariDataSource::close);
    }
}
