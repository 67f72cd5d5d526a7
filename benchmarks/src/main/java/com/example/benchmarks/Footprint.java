package com.example.benchmarks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Background CPU, memory, and the time to answer over HTTP, with one pool and with many. */
public final class Footprint {

    private static final int BORROWS_PER_SECOND = 1000;
    private static final int SECONDS = 60;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ConfigurableApplicationContext context;
    private final List<DataSource> pools = new ArrayList<>();

    private Footprint(ConfigurableApplicationContext context) {
        this.context = context;
    }

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = Boot.application(true, NullDriver.URL)
                .web(WebApplicationType.SERVLET)
                .run()) {
            new Footprint(context).measure();
        }
    }

    private void measure() throws Exception {
        pools.add(context.getBean(DataSource.class));
        traffic(pools, BORROWS_PER_SECOND, 2);
        long before = Samples.heapAfterCollection();
        // Code that runs once a second takes minutes to be compiled.
        traffic(pools, BORROWS_PER_SECOND, 4 * SECONDS);
        background(
                "one pool at " + BORROWS_PER_SECOND + " borrows/s",
                () -> traffic(pools, BORROWS_PER_SECOND, SECONDS),
                SECONDS);
        System.out.printf(
                Locale.ROOT,
                "  heap grown by the busy pool: %.2f MB%n",
                (double) (Samples.heapAfterCollection() - before) / 1e6);
        answer("poolguard/plan?pool=dataSource&poolSize=8&load=1.5", "*/*");
        for (int count : new int[] {1, 100, 500}) {
            List<HikariDataSource> added = Stream.generate(Footprint::startedPool)
                    .limit(count - pools.size())
                    .toList();
            before = Samples.heapAfterCollection();
            added.forEach(pool -> pools.add(context.getBean(PoolGuard.class).watch("pool" + pools.size(), pool)));
            traffic(List.of(), 1, 3);
            background(count + " idle pools", () -> traffic(List.of(), 1, 5), 5);
            if (!added.isEmpty()) {
                System.out.printf(
                        Locale.ROOT,
                        "  heap for each, with its meters: %.0f kB%n",
                        (double) (Samples.heapAfterCollection() - before) / 1e3 / added.size());
            }
            traffic(pools, 10 * count, 5);
            answer("poolguard", "*/*");
            answer("poolguard", "text/html");
            answer("prometheus", "*/*");
        }
    }

    private static HikariDataSource startedPool() {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(NullDriver.URL);
        config.setMaximumPoolSize(2);
        return new HikariDataSource(config);
    }

    /** Spreads borrows of 5 ms over the pools, from 100 frames deep. */
    private static void traffic(List<DataSource> to, int perSecond, int seconds) {
        ExecutorService borrowers = Executors.newCachedThreadPool();
        long start = System.nanoTime();
        for (long i = 1; i <= (long) perSecond * seconds; i++) {
            NullDriver.pause(start + i * 1_000_000_000 / perSecond - System.nanoTime());
            if (!to.isEmpty()) {
                DataSource pool = to.get((int) (i % to.size()));
                borrowers.execute(() -> borrow(pool, 100));
            }
        }
        borrowers.shutdown();
    }

    private static void borrow(DataSource pool, int frames) {
        if (frames > 0) {
            borrow(pool, frames - 1);
        } else {
            new JdbcTemplate(pool).execute("5000000");
        }
    }

    private static void background(String what, Runnable load, int seconds) {
        long before = cpuNanos();
        load.run();
        System.out.printf(
                Locale.ROOT,
                "%s: background work %.2f%% of a core%n",
                what,
                (double) (cpuNanos() - before) / 1e7 / seconds);
    }

    private static long cpuNanos() {
        return Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
                .filter(thread -> thread.getThreadName().equals("poolguard-sampler")
                        || thread.getThreadName().equals("poolguard-observers"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getThreadId()))
                .sum();
    }

    private void answer(String path, String accept) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:"
                        + context.getEnvironment().getProperty("local.server.port") + "/actuator/" + path))
                .header("Accept", accept)
                .build();
        HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() != 200) {
            throw new IllegalStateException(path + " answered " + response.statusCode());
        }
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < 41; i++) {
            millis.add(Samples.millis(() -> http.send(request, HttpResponse.BodyHandlers.ofByteArray())));
        }
        System.out.printf(
                Locale.ROOT,
                "  %s as %s: %.1f ms, %d kB%n",
                path,
                accept,
                Samples.median(millis),
                response.body().length / 1000);
    }
}
