package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Http;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.SpringApplication;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A process goes through two causes and is then ended. Its log is all that is left. */
@Tag("outages")
@Isolated
class LastWordsTest {

    private final Database database = Postgres.shared().newDatabase();

    @TempDir
    private Path folder;

    private Process process;
    private volatile String lastAnswer;

    @AfterEach
    void end() {
        process.destroyForcibly();
    }

    private String log() {
        return contentOf(folder.resolve("log").toFile(), StandardCharsets.UTF_8);
    }

    private Http start(String appender) throws IOException {
        database.jdbc().execute("create table item as select 1::bigint id, 100 stock");
        Path logging = Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
                  <include resource="org/springframework/boot/logging/logback/%s.xml"/>
                  <root level="INFO"><appender-ref ref="CONSOLE"/></root>
                </configuration>""".formatted(appender));
        process = new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        ProcessHandle.current().info().command().orElseThrow(),
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        SpringApplication.class.getName()),
                                Stream.concat(
                                                Stream.of(database.properties()),
                                                Stream.of(
                                                        "spring.main.sources=" + Store.class.getName(),
                                                        "spring.main.register-shutdown-hook=true",
                                                        "server.shutdown=graceful",
                                                        "spring.web.error.include-stacktrace=always",
                                                        "spring.lifecycle.timeout-per-shutdown-phase=6s",
                                                        "spring.jpa.open-in-view=false",
                                                        "spring.datasource.hikari.maximum-pool-size=4",
                                                        "spring.datasource.hikari.connection-timeout=3000",
                                                        "logging.structured.format.console=ecs",
                                                        "logging.config=" + logging))
                                        .map(property -> "--" + property))
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Pattern started = Pattern.compile("started on port (\\d+)");
        return new Http(Integer.parseInt(await().atMost(Duration.ofSeconds(90))
                .until(() -> started.matcher(log()).results().findFirst(), Optional::isPresent)
                .orElseThrow()
                .group(1)));
    }

    private void awaitInLog(String text) {
        await().atMost(Duration.ofSeconds(40))
                .untilAsserted(() -> assertThat(log()).contains(text));
    }

    /** A slow partner, then a locked table, and then the end. */
    private void twoCauses(Http http, Runnable ending) throws Exception {
        for (int i = 0; i < 30; i++) {
            http.get("/orders/reserve");
        }
        try (Load _ = new Load(12, () -> http.get("/orders/pay"))) {
            awaitInLog("work-while-holding: ");
        }
        try (Connection migration = database.connect();
                Load _ = new Load(
                        12, () -> lastAnswer = http.get("/orders/reserve").body())) {
            migration.createStatement().execute("begin; update item set stock = 1");
            awaitInLog("has another cause");
            ending.run();
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void afterAKillAPlainLogHasBothCausesWithTheirLinesAndTimes() throws Exception {
        twoCauses(start("console-appender"), () -> process.destroyForcibly());
        assertThat(log().lines().filter(line -> line.matches(".*\\(incident 1, since \\d{4}-.*Z\\).*")))
                .anySatisfy(line ->
                        assertThat(line).contains("work-while-holding: ", Source.line(Orders.class, "pay", "/partner")))
                .anySatisfy(line -> assertThat(line)
                        .contains(
                                "has another cause",
                                "lock-contention: ",
                                Source.line(Orders.class, "reserve", "update")));
    }

    @Test
    void afterAGracefulShutdownAStructuredLogHasTheFieldsAndTheLastState() throws Exception {
        twoCauses(start("structured-console-appender"), () -> {
            process.destroy();
            awaitInLog("Commencing graceful shutdown");
            lastAnswer = "";
            await().untilAsserted(() ->
                    assertThat(lastAnswer).contains("Connection is not available", "Pool Guard: lock-contention: "));
        });
        List<JsonNode> ours = log().lines()
                .filter(line -> line.startsWith("{"))
                .map(line -> JsonMapper.shared().readTree(line).path("poolguard"))
                .filter(fields -> fields.has("incident"))
                .toList();
        assertThat(ours)
                .extracting(fields -> Stream.of("event", "pool", "incident", "cause", "work")
                        .map(name -> fields.path(name).asString(""))
                        .collect(Collectors.joining(" ")))
                .containsSubsequence(
                        "cause dataSource 1 lock-contention GET /orders/{method}",
                        "shutdown dataSource 1 lock-contention GET /orders/{method}");
        assertThat(ours.getLast().path("culprit").asString()).isEqualTo(Source.line(Orders.class, "reserve", "update"));
        assertThat(ours.getLast().path("risk").asString()).isIn("HIGH", "EXHAUSTED");
        assertThat(log()).contains("as shutdown begins", "as Pool Guard stops");
    }
}
