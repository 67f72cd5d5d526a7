package com.example.consumer;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.client.RestClient;

/** Starts, checks that Pool Guard works from outside, and ends. It is what the AOT run executes. */
@SpringBootApplication
@EnableAsync(proxyTargetClass = true)
public class ConsumerApplication {

    public static void main(String[] args) throws InterruptedException, SQLException {
        try (ConfigurableApplicationContext context = SpringApplication.run(ConsumerApplication.class, args)) {
            context.getBean(Desk.class).slow();
            get(context, "/slow", "*/*");
            context.getBean(Desk.class).forget();
            Thread.sleep(2500);
            expect(
                    context,
                    "",
                    "*/*",
                    "\"borrowsPerSecond\"",
                    "spring.datasource.hikari.connection-timeout=3000",
                    "open-in-view");
            expect(context, "", "text/html", "<!DOCTYPE html>", "uPlot=", "\"borrowsPerSecond\"");
            expect(
                    context,
                    "/pools/dataSource",
                    "*/*",
                    "com.example.consumer.Desk.slow(Desk.java:",
                    "\"GET /slow\"",
                    "\"Desk.forget\"");
            expect(context, "/plan?rate=400&hold=25ms", "*/*", "\"requiredSize\":16");
            System.out.println("Pool Guard works; AOT is " + AotDetector.useGeneratedArtifacts());
        }
    }

    static String get(ApplicationContext context, String path, String accept) {
        return String.valueOf(
                RestClient.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"))
                        .get()
                        .uri(path)
                        .header("Accept", accept)
                        .retrieve()
                        .body(String.class));
    }

    private static void expect(ApplicationContext context, String path, String accept, String... parts) {
        String body = get(context, "/actuator/poolguard" + path, accept);
        if (!Stream.of(parts).allMatch(body::contains) || (!accept.equals("text/html") && body.contains(":null"))) {
            throw new IllegalStateException("Expected " + List.of(parts) + " and no null in " + body);
        }
    }
}
