package com.example.benchmarks;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Runs the demo with Pool Guard and without, and loads each by turns. They share one JVM and one database, since two JVMs
 * differ by more through their compilers' luck than through Pool Guard. Started by {@code benchmarks/demo-throughput}.
 */
public final class DemoThroughput {

    private static final int WARM_UP_PAIRS = 50;
    private static final int PAIRS = 100;
    private static final Pattern RATE = Pattern.compile("Requests/sec:\\s*([\\d.]+)");

    private DemoThroughput() {}

    /** The argument {@code protection} turns that on. With {@code control} neither side is guarded, which shows the method's own error. */
    public static void main(String[] args) throws Exception {
        boolean control = List.of(args).contains("control");
        try (EmbeddedPostgres server = EmbeddedPostgres.start();
                ConfigurableApplicationContext bare = shop(server, false, false);
                ConfigurableApplicationContext guarded =
                        shop(server, !control, List.of(args).contains("protection"))) {
            Comparison rates = Comparison.byTurns(WARM_UP_PAIRS, PAIRS, () -> rate(bare), () -> rate(guarded));
            System.out.printf(Locale.ROOT, "%.0f requests/s without; with, %s%n", rates.bare(), rates.percent());
        }
    }

    private static ConfigurableApplicationContext shop(EmbeddedPostgres server, boolean guarded, boolean protection)
            throws ClassNotFoundException {
        // By name, so that the other benchmarks do not get JPA on their class path.
        return SpringApplication.run(
                Class.forName("com.example.shop.ShopApplication"),
                "--server.port=0",
                "--demo.rate=0",
                "--logging.level.root=error",
                "--poolguard.enabled=" + guarded,
                "--poolguard.protection.enabled=" + protection,
                "--spring.datasource.url=" + server.getJdbcUrl("postgres", "postgres"));
    }

    private static double rate(ConfigurableApplicationContext shop) throws IOException {
        String url = "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port") + "/shop/product";
        Process wrk = new ProcessBuilder("wrk", "-t1", "-c8", "-d1s", url).start();
        String output = new String(wrk.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Matcher rate = RATE.matcher(output);
        if (!rate.find() || output.contains("Non-2xx")) {
            throw new IllegalStateException(output);
        }
        return Double.parseDouble(rate.group(1));
    }
}
