package com.example.production;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.PoolGuard;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Empties the pool and takes every request thread, and then asks what an operator and Kubernetes would. */
class ProductionTest {

    private static final String OWN_LOGIN = "--operator.password={noop}secret";
    private static final int THREADS = 10;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @AutoClose
    private ConfigurableApplicationContext bank;

    private void start(String... arguments) {
        bank = new SpringApplicationBuilder(Bank.class)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "server.shutdown=immediate",
                        "management.server.address=127.0.0.1",
                        "server.tomcat.threads.max=" + THREADS,
                        "spring.datasource.hikari.maximum-pool-size=1",
                        "spring.main.banner-mode=off",
                        "logging.level.root=off")
                .run(Stream.concat(Stream.of("--management.server.port=0"), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private CompletableFuture<HttpResponse<String>> get(String path, String user) {
        String port = bank.getEnvironment()
                .getProperty(path.startsWith("/actuator") ? "local.management.port" : "local.server.port");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
        if (user != null) {
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(StandardCharsets.UTF_8)));
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Well within the 30 s that a borrow would wait. */
    private HttpResponse<String> answer(String path, String user) throws Exception {
        return get(path, user).get(15, TimeUnit.SECONDS);
    }

    private List<String> findings() {
        return bank.getBean(PoolGuard.class).report().findings().stream()
                .map(Finding::id)
                .toList();
    }

    @Test
    void theManualsSetUpAnswersWhileThePoolIsEmptyAndEveryRequestThreadWaits() throws Exception {
        start(OWN_LOGIN);
        assertThat(answer("/balance", "customer").statusCode()).isEqualTo(200);
        HikariDataSource pool = bank.getBean(HikariDataSource.class);
        try (Connection _ = pool.getConnection()) {
            IntStream.range(0, 2 * THREADS).forEach(_ -> get("/balance", "customer"));
            await().until(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == THREADS);
            await().untilAsserted(() ->
                    assertThat(answer("/actuator/poolguard", "operator").body()).contains("\"risk\":\"EXHAUSTED\""));
            assertThat(answer("/actuator/health/liveness", null).statusCode()).isEqualTo(200);
            assertThat(answer("/actuator/health/readiness", null).statusCode()).isEqualTo(200);
            assertThat(answer("/actuator/poolguard", null).statusCode()).isEqualTo(401);
            assertThat(answer("/actuator/poolguard", "customer").statusCode()).isEqualTo(401);
        }
        assertThat(findings()).doesNotContain(FindingIds.ENDPOINT_NEEDS_POOL, FindingIds.HEALTH_PROBE_NEEDS_POOL);
    }

    @Test
    void aLoginFromTheDatabaseIsWarnedOfBeforeItLocksTheOperatorOut() throws Exception {
        start("--spring.datasource.hikari.connection-timeout=250");
        await().untilAsserted(() ->
                assertThat(answer("/actuator/poolguard", "customer").body()).contains(FindingIds.ENDPOINT_NEEDS_POOL));
        try (Connection _ = bank.getBean(DataSource.class).getConnection()) {
            assertThat(answer("/actuator/poolguard", "customer").statusCode()).isEqualTo(401);
        }
    }

    @Test
    void aProbeThatBorrowsIsWarnedOfAndPassesOnceTheFixIsPasted() throws Exception {
        String[] borrowing = {
            OWN_LOGIN,
            "--management.endpoint.health.group.readiness.include=readinessState,db",
            "--spring.datasource.hikari.connection-timeout=250"
        };
        start(borrowing);
        String fix = bank.getBean(PoolGuard.class).report().findings().stream()
                .filter(finding -> finding.id().equals(FindingIds.HEALTH_PROBE_NEEDS_POOL))
                .findFirst()
                .orElseThrow()
                .fix();
        assertThat(readinessWithAnEmptyPool()).isEqualTo(503);
        bank.close();
        start(Stream.concat(Stream.of(borrowing), fix.lines().skip(1).map(line -> "--" + line))
                .toArray(String[]::new));
        assertThat(readinessWithAnEmptyPool()).isEqualTo(200);
        assertThat(findings()).doesNotContain(FindingIds.HEALTH_PROBE_NEEDS_POOL);
    }

    private int readinessWithAnEmptyPool() throws Exception {
        try (Connection _ = bank.getBean(DataSource.class).getConnection()) {
            return answer("/actuator/health/readiness", null).statusCode();
        }
    }

    @Test
    void theManualShowsWhatIsRunHere() throws IOException {
        String source = Files.readString(Path.of("src/main/java/com/example/production/ActuatorSecurity.java"));
        assertThat(Files.readString(Path.of("../docs/production.md")))
                .containsIgnoringWhitespaces(
                        Files.readString(Path.of("src/main/resources/application.properties")),
                        source.substring(source.indexOf("@Bean"), source.lastIndexOf('}')));
    }
}
