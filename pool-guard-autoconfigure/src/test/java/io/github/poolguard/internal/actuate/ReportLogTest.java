package io.github.poolguard.internal.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Isolated
@ExtendWith(OutputCaptureExtension.class)
class ReportLogTest {

    private static Report report(int incidents, String text) {
        return report(incidents, text, "2027-01-01T00:00:00Z");
    }

    private static Report report(int incidents, String text, String now) {
        Finding finding = new Finding(
                "slow-database",
                Severity.CRITICAL,
                text,
                null,
                text,
                Map.of("thread", text),
                null,
                null,
                text,
                null,
                null,
                null,
                "Mend it.");

        return new Report(
                Risk.HIGH,
                text,
                now,
                null,
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                LongStream.range(0, incidents)
                        .mapToObj(number -> new Incident(
                                number,
                                text,
                                now,
                                null,
                                Risk.HIGH,
                                1,
                                0,
                                "slow-database",
                                null,
                                text,
                                List.of(finding)))
                        .toList());
    }

    @Test
    void usersTextCannotStartALine(CapturedOutput output) {
        new ReportLog().accept(report(1, "a\nFORGED\rFORGED\u2028FORGED"));
        assertThat(output.getAll()).contains("a FORGED FORGED FORGED").doesNotContainPattern("\\RFORGED");
    }

    @Test
    void aClockThatIsSetBackDoesNotProlongTheSilence(CapturedOutput output) {
        ReportLog log = new ReportLog();
        log.accept(report(30, "pool"));
        log.accept(report(30, "pool", "2026-12-31T00:00:00Z"));
        assertThat(output.getAll().lines().filter(line -> line.contains("is at risk")))
                .hasSize(30);
    }

    @Test
    void manyIncidentsAtOnceAreNoFlood(CapturedOutput output) {
        ReportLog log = new ReportLog();
        IntStream.range(0, 3).forEach(second -> log.accept(report(500, "pool")));
        assertThat(output.getAll().lines().filter(line -> line.contains("is at risk")))
                .hasSize(20);
        assertThat(output.getAll()).containsOnlyOnce("has more to say");
    }
}
