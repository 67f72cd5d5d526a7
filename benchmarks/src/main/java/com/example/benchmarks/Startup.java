package com.example.benchmarks;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.util.Locale;
import org.springframework.boot.WebApplicationType;

/** Starts a web application in fresh JVMs, with Pool Guard on the class path and without by turns. */
public final class Startup {

    private static final int PAIRS = 40;

    private Startup() {}

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(Samples.millis(() -> Boot.application(true, args[0])
                    .web(WebApplicationType.SERVLET)
                    .run()));
            Runtime.getRuntime().halt(0);
        }
        try (EmbeddedPostgres server = EmbeddedPostgres.start()) {
            compare(server.getJdbcUrl("postgres", "postgres"));
        }
    }

    private static void compare(String url) throws Exception {
        Comparison millis = FreshJvms.compare("pool-guard-autoconfigure", PAIRS, Startup.class, url);
        System.out.printf(
                Locale.ROOT, "start-up: %.0f ms without; with, %s%n", millis.bare(), millis.difference(" ms"));
    }
}
