package com.example.benchmarks;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.context.ConfigurableApplicationContext;

/** Asks one application over loopback HTTP. */
final class Client {
    private static final int REQUESTS = 301;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String base;

    Client(ConfigurableApplicationContext context) {
        this.base = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    /** Times each way in which the report is read. */
    void timeReports() throws Exception {
        time("/actuator/poolguard", "*/*");
        time("/actuator/poolguard/pools/dataSource", "*/*");
        time("/actuator/poolguard", "text/html");
        time("/actuator/prometheus", "*/*");
    }

    void time(String path, String accept) throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < REQUESTS; i++) {
            millis.add(Samples.millis(() -> get(path, accept)));
        }
        System.out.printf(
                Locale.ROOT,
                "  %s as %s: median %.1f ms, first %.0f ms, %d kB%n",
                path,
                accept,
                Samples.median(millis),
                millis.getFirst(),
                get(path, accept) / 1000);
    }

    /** Returns the length of the answer. */
    int get(String path, String accept) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + path))
                .header("Accept", accept)
                .build();
        HttpResponse<byte[]> response;
        try {
            response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
        if (response.statusCode() != 200) {
            throw new IllegalStateException(request.uri() + " answered " + response.statusCode());
        }
        return response.body().length;
    }
}
