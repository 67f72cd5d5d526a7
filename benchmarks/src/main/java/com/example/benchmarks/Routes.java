package com.example.benchmarks;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** What the number of routes does to a request, to the background work and to the report, with protection on. */
public final class Routes {
    private static final int REQUESTS_A_TURN = 1000;
    private static final int PAIRS = 60;
    private static final int STEADY_REQUESTS = 15_000;

    private Routes() {}

    /** Stands behind every route. */
    public record Lookup(DataSource pool) {
        @ResponseBody
        public String answer() throws SQLException {
            try (Connection connection = pool.getConnection();
                    PreparedStatement statement = connection.prepareStatement("select 1")) {
                return String.valueOf(statement.executeQuery().next());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int routes : new int[] {5, 5000}) {
            try (ConfigurableApplicationContext bare = application(false, routes);
                    ConfigurableApplicationContext guarded = application(true, routes)) {
                measure(routes, new Client(bare), new Client(guarded));
            }
        }
    }

    private static ConfigurableApplicationContext application(boolean guarded, int routes)
            throws NoSuchMethodException {
        ConfigurableApplicationContext context = Boot.application(guarded, NullDriver.URL)
                .web(WebApplicationType.SERVLET)
                .properties("poolguard.protection.enabled=true")
                .run();
        RequestMappingHandlerMapping mapping =
                context.getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
        Lookup lookup = new Lookup(context.getBean(DataSource.class));
        for (int i = 0; i < routes; i++) {
            mapping.registerMapping(
                    RequestMappingInfo.paths("/route" + i)
                            .options(mapping.getBuilderConfiguration())
                            .build(),
                    lookup,
                    Lookup.class.getMethod("answer"));
        }
        return context;
    }

    private static void measure(int routes, Client bare, Client guarded) throws Exception {
        SplittableRandom random = new SplittableRandom(routes);
        Supplier<String> path = () -> "/route" + random.nextInt(routes);
        Comparison micros =
                Comparison.byTurns(PAIRS / 2, PAIRS, () -> microsEach(bare, path), () -> microsEach(guarded, path));
        System.out.printf(
                Locale.ROOT,
                "%d routes: a request takes %.0f us without; with, %s%n",
                routes,
                micros.bare(),
                micros.percent());
        Background.measure("  500 requests a second", () -> {
            long start = System.nanoTime();
            for (long i = 0; i < STEADY_REQUESTS; i++) {
                NullDriver.pause(start + i * 2_000_000 - System.nanoTime());
                guarded.get(path.get(), "*/*");
            }
        });
        guarded.timeReports();
    }

    private static double microsEach(Client client, Supplier<String> path) throws Exception {
        return 1000
                * Samples.millis(() -> IntStream.range(0, REQUESTS_A_TURN)
                        .map(_ -> client.get(path.get(), "*/*"))
                        .sum())
                / REQUESTS_A_TURN;
    }
}
