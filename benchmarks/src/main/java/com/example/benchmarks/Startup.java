package com.example.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.boot.WebApplicationType;

/** Starts a web application in fresh JVMs, with Pool Guard and without by turns. */
public final class Startup {

    private static final int PAIRS = 15;

    private Startup() {}

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(Samples.millis(() -> Boot.application(Boolean.parseBoolean(args[0]), NullDriver.URL)
                    .web(WebApplicationType.SERVLET)
                    .run()));
            Runtime.getRuntime().halt(0);
        }
        List<Double> without = new ArrayList<>();
        List<Double> added = new ArrayList<>();
        for (int i = 0; i < PAIRS; i++) {
            without.add(start(false));
            added.add(start(true) - without.get(i));
        }
        System.out.printf(
                Locale.ROOT,
                "start-up: %.0f ms without, %+.0f ms with (median of %d pairs)%n",
                Samples.median(without),
                Samples.median(added),
                PAIRS);
    }

    private static double start(boolean guarded) throws IOException {
        Process child = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Startup.class.getName(),
                        String.valueOf(guarded))
                .start();
        return Double.parseDouble(new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip());
    }
}
