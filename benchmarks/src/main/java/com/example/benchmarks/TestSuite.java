package com.example.benchmarks;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Runs a suite of short database tests in fresh JVMs, with pool-guard-test and without. Both have the starter. */
public final class TestSuite {

    private static final int PAIRS = 20;
    private static final int REPEATS = 300;

    private TestSuite() {}

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.setProperty("spring.datasource.url", args[0]);
            SummaryGeneratingListener results = new SummaryGeneratingListener();
            double millis = Samples.millis(() -> {
                LauncherFactory.create()
                        .execute(
                                LauncherDiscoveryRequestBuilder.request()
                                        .selectors(DiscoverySelectors.selectClass(Cases.class))
                                        .build(),
                                results);
                return results;
            });
            System.out.println(results.getSummary().getTestsSucceededCount() == 2 * REPEATS ? millis : "tests failed");
            Runtime.getRuntime().halt(0);
        }
        try (EmbeddedPostgres server = EmbeddedPostgres.start()) {
            Comparison millis = FreshJvms.compare(
                    "pool-guard-test", PAIRS, TestSuite.class, server.getJdbcUrl("postgres", "postgres"));
            System.out.printf(
                    Locale.ROOT, "%d tests: %.0f ms without; with, %s%n", 2 * REPEATS, millis.bare(), millis.percent());
        }
    }

    /** Five borrows. */
    @RestController
    record Orders(JdbcTemplate jdbc) {
        @GetMapping("/orders")
        void list() {
            IntStream.range(0, 5).forEach(_ -> jdbc.execute("select 1"));
        }
    }

    @SpringBootTest(
            classes = {Boot.class, Orders.class},
            webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
            properties = {"server.address=127.0.0.1", "spring.main.banner-mode=off", "logging.level.root=off"})
    static class Cases {

        private static final RestClient CLIENT = RestClient.create();

        @RepeatedTest(REPEATS)
        void direct(@Autowired Orders orders) {
            orders.list();
        }

        @RepeatedTest(REPEATS)
        void overHttp(@Value("${local.server.port}") int port) {
            CLIENT.get().uri("http://127.0.0.1:" + port + "/orders").retrieve().toBodilessEntity();
        }
    }
}
