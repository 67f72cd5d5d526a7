package io.github.poolguard.internal.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Protection;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.Findings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Isolated
@ExtendWith(OutputCaptureExtension.class)
class ReportLogTest {

    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    private final ReportLog log = new ReportLog(true);

    private static String at(long second) {
        return START.plusSeconds(second).toString();
    }

    private static Finding finding(String id, String culprit) {
        return Findings.of(id, "pool", culprit, "Trouble in " + culprit + ".", Map.of());
    }

    /** Its phases are eight seconds apart. */
    private static Incident incident(long number, Risk risk, String ended, Finding... causes) {
        return new Incident(
                number,
                causes[0].pool(),
                at(0),
                ended,
                risk,
                12,
                3,
                causes[0].id(),
                causes[0].culprit(),
                causes[0].summary(),
                List.of(causes[0]),
                IntStream.range(0, causes.length)
                        .mapToObj(i -> new Incident.Phase(
                                at(8L * i),
                                causes[i].id(),
                                causes[i].culprit(),
                                causes[i].work(),
                                causes[i].summary(),
                                1,
                                0,
                                1,
                                causes[i]))
                        .toList());
    }

    private static Report report(long second, List<Finding> findings, List<Incident> incidents) {
        return new Report(Risk.HIGH, "", at(second), at(0), null, findings, Map.of(), List.of(), List.of(), incidents);
    }

    private void log(long second, Incident incident) {
        log.accept(report(second, List.of(), List.of(incident)));
    }

    private static List<String> entries(CapturedOutput output) {
        return output.getAll()
                .lines()
                .filter(line -> line.contains("io.github.poolguard.PoolGuard"))
                .toList();
    }

    @Test
    void tellsTheWholeStoryAndEachPartOnce(CapturedOutput output) {
        Finding slow = finding("work-while-holding", "Shop.pay(Shop.java:7)");
        Finding lock = finding("lock-contention", "Shop.stock(Shop.java:9)");
        for (int second = 0; second < 100; second++) {
            Finding[] causes = second < 9 ? new Finding[] {slow} : new Finding[] {slow, lock};
            log(second, incident(1, second < 20 ? Risk.HIGH : Risk.EXHAUSTED, second < 90 ? null : at(80), causes));
        }
        assertThat(entries(output))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("is at risk HIGH", at(0), "work-while-holding: ", "Shop.java:7"),
                        line -> assertThat(line)
                                .contains("has another cause", at(8), "lock-contention: ", "Shop.java:9"),
                        line -> assertThat(line).contains("is now EXHAUSTED"),
                        line -> assertThat(line).contains("is still in trouble", "Latest cause: lock-contention"),
                        line -> assertThat(line)
                                .contains(
                                        "has recovered after 80 s, with 3 failed borrows",
                                        "Main cause: work-while-holding"));
    }

    @Test
    void tellsWhomProtectionLimitsAndWhatItRefusesAndReclaims(CapturedOutput output) {
        for (int second = 0; second < 100; second++) {
            Protection protection = new Protection(
                    true,
                    3,
                    second < 90 ? List.of(new Protection.Limit("POST /pay", 7, 7, 1)) : List.of(),
                    0,
                    Map.of("POST /pay", 10L * Math.min(90, second + 1)),
                    second < 95
                            ? List.of()
                            : List.of(
                                    new Protection.Reclaimed("Shop.export(Shop.java:3)", "GET /export", second - 94)));
            PoolReport pool = new PoolReport(
                    null,
                    Risk.LOW,
                    null,
                    10,
                    1,
                    9,
                    0,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    protection);
            log.accept(new Report(
                    Risk.LOW,
                    "",
                    at(second),
                    at(0),
                    null,
                    List.of(),
                    Map.of("pool", pool),
                    List.of(),
                    List.of(),
                    List.of()));
        }

        assertThat(entries(output))
                .satisfiesExactly(
                        line -> assertThat(line).contains("limits POST /pay to 7 of 10"),
                        line -> assertThat(line).contains("refused", "10 of POST /pay"),
                        line -> assertThat(line).contains("refused", "610 of POST /pay"),
                        line -> assertThat(line).contains("no longer holds back POST /pay"),
                        line -> assertThat(line).contains("refused", "900 of POST /pay"),
                        line -> assertThat(line).contains("evicted 1 leaked connection", "Shop.export(Shop.java:3)"));
    }

    @Test
    void evidenceReadsAsText(CapturedOutput output) {
        log.warnOnce(Findings.of("x", "pool", null, "X.", Map.of("topStatements", List.of(Map.of("meanMillis", 2.0)))));
        assertThat(output).contains("Evidence: top statements: (mean millis: 2)");
    }

    @Test
    void usersTextCannotStartALine(CapturedOutput output) {
        String text = "a\nFORGED\rFORGED\u2028FORGED";
        log(
                0,
                incident(
                        1,
                        Risk.HIGH,
                        at(1),
                        Findings.of("x", text, text, text, Map.of(text, text)),
                        finding("y", text)));
        assertThat(output.getAll()).contains("a FORGED FORGED FORGED").doesNotContainPattern("(?i)\\R ?FORGED");
    }

    private static List<Finding> leaks(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> finding("connection-leak", "Shop.m" + i + "(Shop.java:1)"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -86_400})
    void whatIsHeldBackIsLoggedLaterEvenIfItHasGoneOrTheClockIsSetBack(long shift, CapturedOutput output) {
        log.accept(report(0, leaks(100), List.of()));
        assertThat(entries(output)).hasSizeLessThan(20);
        LongStream.range(1, 60).forEach(second -> log.accept(report(shift + second, List.of(), List.of())));
        assertThat(leaks(100)).allSatisfy(leak -> assertThat(output.getAll()).containsOnlyOnce(leak.summary()));
    }

    @Test
    void warningsLeaveRoomForAnIncident(CapturedOutput output) {
        LongStream.range(0, 5).forEach(second -> log.accept(report(second, leaks(2000), List.of())));
        log(5, incident(1, Risk.HIGH, null, finding("slow-database", "A")));
        assertThat(entries(output).getLast()).contains("is at risk");
    }

    @Test
    void manyIncidentsAtOnceAreNoFloodAndShutdownTellsWhatItCan(CapturedOutput output) {
        List<Incident> many = LongStream.range(0, 200)
                .mapToObj(i -> incident(200 - i, Risk.HIGH, null, finding("slow-database", "A")))
                .toList();
        LongStream.range(0, 3).forEach(second -> log.accept(report(second, List.of(), many)));
        assertThat(entries(output)).hasSize(21).last().asString().contains("has more to say");
        log.atShutdown(report(3, List.of(), many), "shutdown begins");
        assertThat(entries(output))
                .hasSizeLessThan(45)
                .last()
                .asString()
                .contains("has an open incident as shutdown begins");
        assertThat(output.getAll().lines().filter(line -> line.contains("is at risk")))
                .hasSize(200);
    }
}
