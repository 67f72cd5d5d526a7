package com.example.benchmarks;

import com.vladmihalcea.flexypool.FlexyPoolDataSource;
import com.vladmihalcea.flexypool.adaptor.HikariCPPoolAdapter;
import com.vladmihalcea.flexypool.config.FlexyPoolConfiguration;
import com.vladmihalcea.flexypool.metric.micrometer.MicrometerMetrics;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.springframework.context.ConfigurableApplicationContext;

/** Borrow, one prepared query and return, 100 frames deep: Boot's default beside FlexyPool, and Pool Guard without and with protection. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(jvmArgsAppend = {"-Xms1g", "-Xmx1g"})
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class Overhead {

    private static final int DEPTH = 100;
    private static final int CYCLES = 100;

    @Param({"boot", "flexypool", "poolguard", "protection"})
    public String wrapper;

    /** Spread over many, each pool stays below the rate from which only a sample of its borrows is timed. */
    @Param("1")
    public int pools;

    private ConfigurableApplicationContext context;
    private DataSource[] dataSources;

    @Setup
    public void start() throws SQLException {
        context = Boot.application(wrapper.equals("poolguard") || wrapper.equals("protection"), NullDriver.URL)
                .properties("poolguard.protection.enabled=" + wrapper.equals("protection"))
                .run();
        dataSources = new DataSource[pools];
        Arrays.setAll(
                dataSources, i -> withPeer(i == 0 ? context.getBean(HikariDataSource.class) : furtherPool("pool" + i)));
        // On one thread first, since sixteen leave the compiler so little CPU that it may not be done when timing
        // begins.
        for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
            descend(DEPTH);
        }
    }

    private HikariDataSource furtherPool(String name) {
        HikariDataSource pool = NullDriver.startedPool();
        pool.setMetricRegistry(context.getBean(MeterRegistry.class));
        PoolGuard guard = context.getBeanProvider(PoolGuard.class).getIfAvailable();
        return guard == null ? pool : guard.watch(name, pool);
    }

    @SuppressWarnings("unchecked")
    private DataSource withPeer(HikariDataSource pool) {
        if (!wrapper.equals("flexypool")) {
            return pool;
        }
        FlexyPoolDataSource<HikariDataSource> flexy = new FlexyPoolDataSource<>(
                new FlexyPoolConfiguration.Builder<>(pool.getPoolName(), pool, HikariCPPoolAdapter.FACTORY)
                        .setMetricsFactory(
                                properties -> new MicrometerMetrics(properties, context.getBean(MeterRegistry.class)))
                        .build());
        flexy.start();
        return flexy;
    }

    @TearDown
    public void stop() {
        context.close();
    }

    @Benchmark
    @OperationsPerInvocation(CYCLES)
    public int borrowQueryReturn() throws SQLException {
        return descend(DEPTH);
    }

    private int descend(int frames) throws SQLException {
        if (frames > 0) {
            return descend(frames - 1) + 1;
        }
        int sum = 0;
        for (int i = 0; i < CYCLES; i++) {
            sum += cycle(dataSources[i % pools]);
        }
        return sum;
    }

    private static int cycle(DataSource dataSource) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement statement = connection.prepareStatement("select stock from product where id = ?")) {
            statement.setInt(1, 1);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next() ? rows.getInt(1) : 0;
            }
        }
    }

    /** Takes the number of forks as its argument. */
    public static void main(String[] args) throws RunnerException {
        System.out.println("threads  pools  wrapper      ns/cycle      error      added  x FlexyPool  bytes added");
        int forks = args.length > 0 ? Integer.parseInt(args[0]) : 3;
        compare(1, 1, forks);
        compare(16, 1, forks);
        compare(1, 50, forks);
    }

    private static void compare(int threads, int pools, int forks) throws RunnerException {
        Map<String, RunResult> results = new LinkedHashMap<>();
        new Runner(new OptionsBuilder()
                        .include(Overhead.class.getName())
                        .threads(threads)
                        .addProfiler(GCProfiler.class)
                        .warmupIterations(threads == 1 ? 2 : 7)
                        .param("pools", String.valueOf(pools))
                        .forks(forks)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .run()
                .forEach(result -> results.put(result.getParams().getParam("wrapper"), result));
        RunResult boot = Objects.requireNonNull(results.get("boot"));
        double flexy = nanos(Objects.requireNonNull(results.get("flexypool"))) - nanos(boot);
        results.forEach((name, result) -> System.out.printf(
                Locale.ROOT,
                "%7d %6d  %-10s %10.0f %10.0f %10.0f %12.2f %12.0f%n",
                threads,
                pools,
                name,
                nanos(result),
                result.getPrimaryResult().getScoreError(),
                nanos(result) - nanos(boot),
                (nanos(result) - nanos(boot)) / flexy,
                bytes(result) - bytes(boot)));
    }

    private static double nanos(RunResult result) {
        return result.getPrimaryResult().getScore();
    }

    private static double bytes(RunResult result) {
        return Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                .getScore();
    }
}
