package com.example.benchmarks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.PlanRequest;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Sizes real Hikari pools from recorded traffic, then runs fresh traffic at those sizes. Takes about seven minutes. */
public final class SizingAccuracy {

    private static final double SECONDS = 60;
    private static final double TOLERATED = 0.075;
    private static final double MORE_LOAD = 1.5;

    private record Due(Workload workload, Workload.Borrow borrow) {}

    private final List<Workload> workloads = Workload.all();
    private final ExecutorService borrowers = Executors.newCachedThreadPool();
    private final PoolGuard guard;
    private long seed;

    private SizingAccuracy(PoolGuard guard) {
        this.guard = guard;
    }

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context =
                Boot.application(true, NullDriver.URL).run()) {
            SizingAccuracy benchmark = new SizingAccuracy(context.getBean(PoolGuard.class));
            try {
                benchmark.measureSizes();
                benchmark.measureOverload();
            } finally {
                benchmark.borrowers.shutdownNow();
            }
        }
    }

    private void measureSizes() throws Exception {
        run(Workload::size, 1, 5, false, () -> {});
        Map<Workload, PoolReport> reports = new HashMap<>();
        Map<List<Object>, Double> predicted = new HashMap<>();
        Function<Workload, PoolReport> report = workload -> Objects.requireNonNull(reports.get(workload));
        ToIntFunction<Workload> recommended = workload ->
                Objects.requireNonNull(report.apply(workload).sizing()).presentSize();
        // If this one fails, the recommended size is at most one connection or 10% above the smallest that does not.
        ToIntFunction<Workload> leaner = workload ->
                (int) Math.ceil(Math.min(recommended.applyAsInt(workload) - 1, recommended.applyAsInt(workload) / 1.1))
                        - 1;
        ToIntFunction<Workload> little = workload ->
                Objects.requireNonNull(report.apply(workload).littlesLaw()).requiredSize();
        ToIntFunction<Workload> erlang = workload -> guard.plan(new PlanRequest(
                        null,
                        null,
                        null,
                        workload.rate(),
                        Duration.ofNanos((long) (1e9 * workload.meanHold())),
                        null,
                        null,
                        null))
                .recommendedSize();
        run(
                Workload::size,
                1,
                SECONDS,
                true,
                () -> workloads.forEach(workload -> {
                    reports.put(
                            workload,
                            guard.pool(workload.toString()).orElseThrow().pool());
                    predicted.put(
                            List.of(workload, "other size"),
                            whatIf(workload, Math.max(1, erlang.applyAsInt(workload)), 1));
                    predicted.put(
                            List.of(workload, "more load"),
                            whatIf(workload, recommended.applyAsInt(workload), MORE_LOAD));
                }));
        Map<Workload, Double> atRecommended = run(recommended, 1, SECONDS, false, () -> {});
        Map<Workload, Double> atLeaner =
                run(workload -> Math.max(1, leaner.applyAsInt(workload)), 1, SECONDS, false, () -> {});
        Map<Workload, Double> atLittle = run(little, 1, SECONDS, false, () -> {});
        Map<Workload, Double> atErlang = run(erlang, 1, SECONDS, false, () -> {});
        Map<Workload, Double> underMoreLoad = run(recommended, MORE_LOAD, SECONDS, false, () -> {});
        workloads.forEach(workload -> System.out.printf(
                Locale.ROOT,
                "%-62s %-11s size %2d waited %.3f, leaner %.3f; what-ifs %.3f/%.3f %.3f/%.3f%n",
                workload,
                Objects.requireNonNull(report.apply(workload).sizing()).method(),
                recommended.applyAsInt(workload),
                atRecommended.get(workload),
                atLeaner.get(workload),
                predicted.get(List.of(workload, "other size")),
                atErlang.get(workload),
                predicted.get(List.of(workload, "more load")),
                underMoreLoad.get(workload)));
        Map.of("presentSize", atRecommended, "busy / 0.65", atLittle, "Erlang C", atErlang)
                .forEach((name, waited) -> count(
                        "under 7.5% waiting when sized by " + name, workload -> of(waited, workload) < TOLERATED));
        count(
                "at most one connection or 10% above the smallest that does",
                workload -> leaner.applyAsInt(workload) < 1 || of(atLeaner, workload) >= TOLERATED);
        Map.of("other size", atErlang, "more load", underMoreLoad)
                .forEach((name, waited) -> count(
                        "what-if within 5 points, " + name,
                        workload -> Math.abs(of(predicted, List.of(workload, name)) - of(waited, workload)) <= 0.05));
    }

    private void measureOverload() throws Exception {
        Map<Workload, Double> offered = new HashMap<>();
        workloads.forEach(workload -> offered.put(
                workload,
                workload.generate(seed + 1, 0.5, 20).stream()
                                .mapToDouble(Workload.Borrow::hold)
                                .sum()
                        / 20));
        Map<Workload, LittlesLaw> laws = new HashMap<>();
        // Half the traffic on a fifth of the pool, which is 1.5 times what it can serve.
        run(
                workload -> Math.max(1, workload.size() / 5),
                0.5,
                20,
                true,
                () -> workloads.forEach(workload -> laws.put(
                        workload,
                        Objects.requireNonNull(guard.pool(workload.toString())
                                .orElseThrow()
                                .pool()
                                .littlesLaw()))));
        Predicate<Workload> close =
                workload -> Math.abs(of(laws, workload).demand() / of(offered, workload) - 1) <= 0.05;
        count("demand within 5% under overload", close);
        count(
                "within 5% or flagged as a lower bound",
                close.or(workload -> of(laws, workload).demandIsLowerBound()));
    }

    private double whatIf(Workload workload, int size, double load) {
        return guard.plan(new PlanRequest(workload.toString(), size, load, null, null, null, null, null))
                .waiting()
                .chance();
    }

    private void count(String what, Predicate<Workload> met) {
        System.out.println(workloads.stream().filter(met).count() + " of " + workloads.size() + ": " + what);
    }

    private static <K, V> V of(Map<K, V> map, K key) {
        return Objects.requireNonNull(map.get(key));
    }

    /** Runs all workloads side by side on fresh traffic, and returns the share of each one's borrows that waited over 1 ms. */
    private Map<Workload, Double> run(
            ToIntFunction<Workload> size, double load, double seconds, boolean guarded, Runnable atTheEnd)
            throws Exception {
        seed++;
        Map<Workload, HikariDataSource> pools = new HashMap<>();
        Map<Workload, LongAdder> waited = new HashMap<>();
        List<Due> schedule = new ArrayList<>();
        for (Workload workload : workloads) {
            HikariConfig config = new HikariConfig();
            config.setJdbcUrl(NullDriver.URL);
            config.setMaximumPoolSize(size.applyAsInt(workload));
            config.setConnectionTimeout(1000);
            HikariDataSource pool = new HikariDataSource(config);
            pools.put(workload, guarded ? guard.watch(workload.toString(), pool) : pool);
            waited.put(workload, new LongAdder());
            workload.generate(seed, load, seconds).forEach(borrow -> schedule.add(new Due(workload, borrow)));
        }
        schedule.sort(Comparator.comparingDouble(due -> due.borrow().at()));
        while (pools.values().stream()
                .anyMatch(pool -> pool.getHikariPoolMXBean().getTotalConnections() < pool.getMaximumPoolSize())) {
            Thread.sleep(100);
        }
        long start = System.nanoTime();
        for (Due due : schedule) {
            NullDriver.pause(start + (long) (1e9 * due.borrow().at()) - System.nanoTime());
            borrowers.execute(
                    () -> borrow(of(pools, due.workload()), due.borrow().hold(), of(waited, due.workload())));
        }
        atTheEnd.run();
        Thread.sleep(1500);
        pools.values().forEach(HikariDataSource::close);
        Map<Workload, Long> borrows =
                schedule.stream().collect(Collectors.groupingBy(Due::workload, Collectors.counting()));
        return workloads.stream()
                .collect(Collectors.toMap(
                        workload -> workload, workload -> of(waited, workload).doubleValue() / of(borrows, workload)));
    }

    private static void borrow(DataSource pool, double hold, LongAdder waited) {
        long arrived = System.nanoTime();
        try (Connection connection = pool.getConnection()) {
            waited.add(System.nanoTime() - arrived > 1_000_000 ? 1 : 0);
            connection.createStatement().execute(Long.toString((long) (1e9 * hold)));
        } catch (SQLException timeout) {
            waited.increment();
        }
    }
}
