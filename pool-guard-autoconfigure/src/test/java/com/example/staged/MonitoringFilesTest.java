package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Postgres;
import com.example.support.Program;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the shipped rules and dashboard, and the manual's list of meters, to what is really scraped. */
@Execution(ExecutionMode.CONCURRENT)
class MonitoringFilesTest {

    private static final Path FOLDER = Path.of("../monitoring");

    private static Set<String> meters(String text) {
        return Pattern.compile("(?<![\\w:])poolguard_\\w+")
                .matcher(text)
                .results()
                .map(match -> match.group())
                .collect(Collectors.toSet());
    }

    @Test
    void theRulesPassTheirUnitTests() throws Exception {
        Process promtool = new ProcessBuilder(Program.find("promtool"), "test", "rules", "poolguard.rules.test.yml")
                .directory(FOLDER.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(promtool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(promtool.waitFor()).as(output).isZero();
    }

    @Test
    void everyMeterThatIsNamedIsInARealScrape() throws IOException {
        String rules = Files.readString(FOLDER.resolve("poolguard.rules.yml"));
        String dashboard = JsonMapper.shared()
                .readTree(FOLDER.resolve("poolguard.dashboard.json"))
                .toString();
        Set<String> documented = meters(Files.readString(Path.of("../docs/monitoring.md")));
        assertThat(documented).containsAll(meters(rules + dashboard));
        assertThat(Pattern.compile("\\w+:poolguard_\\w+:\\w+")
                        .matcher(dashboard)
                        .results())
                .isNotEmpty()
                .allMatch(name -> rules.contains("record: " + name.group() + "\n"));
        try (Scene scene = new Scene(
                Postgres.shared().newDatabase(),
                15,
                "management.endpoints.web.exposure.include=prometheus",
                "poolguard.ignore=open-in-view",
                "poolguard.protection.enabled=true")) {
            scene.requests("export", 1);
            Set<String> scraped = new HashSet<>();
            // The forecast is there while the leak grows, and a limit once it has reached the reserve.
            await().atMost(Duration.ofSeconds(40)).untilAsserted(() -> {
                String scrape = scene.http().get("/actuator/prometheus").body();
                scraped.addAll(meters(scrape));
                assertThat(scraped).isEqualTo(documented);
                assertThat(scrape)
                        .containsPattern("poolguard_findings\\{id=\"connection-leak\".*} 1.0")
                        .doesNotContain("Orders.", "select ");
            });
        }
    }
}
