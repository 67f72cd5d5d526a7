package io.github.poolguard.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.Incident;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.support.Nanos;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncidentsTest {

    private static final Instant START = Instant.parse("2027-01-01T03:00:00Z");

    private final Incidents incidents = new Incidents();
    private long second;
    private long timeouts;

    /** A cause is written as its id, with its culprit after a space. */
    private Incidents.Moment moment(String pool, Risk risk, int waiting, String cause) {
        String[] parts = (cause == null ? FindingIds.CAUSE_UNDECIDED : cause).split(" ");
        Finding finding = new Finding(
                parts[0],
                Severity.CRITICAL,
                pool,
                null,
                "at " + second,
                Map.of(),
                parts.length > 1 ? parts[1] : null,
                null,
                null,
                null,
                null,
                null,
                "");
        return new Incidents.Moment(
                pool, risk, waiting, timeouts, cause == null ? null : finding, false, List.of(finding));
    }

    private List<Incident> report(Set<String> blind, Incidents.Moment... pools) {
        List<Incident> all = incidents.update(List.of(pools), blind, START.plusSeconds(second), Nanos.seconds(second));
        second++;
        return all;
    }

    private List<Incident> report(Risk risk, int waiting, String cause) {
        return report(Set.of(), moment("pool", risk, waiting, cause));
    }

    private List<Incident> calm(int seconds) {
        return IntStream.range(0, seconds)
                .mapToObj(i -> report(Risk.LOW, 0, null))
                .toList()
                .get(seconds - 1);
    }

    @Test
    void aRaisedRiskBelowHighIsNoIncident() {
        assertThat(report(Risk.ELEVATED, 0, "connection-leak A")).isEmpty();
    }

    @Test
    void aShortLullIsPartOfOneIncidentWhichEndsAtItsLastHighRisk() {
        timeouts = 7;
        calm(1);
        report(Risk.HIGH, 5, "slow-database A");
        timeouts = 10;
        report(Risk.EXHAUSTED, 40, "slow-database A");
        calm(2);
        timeouts = 11;
        report(Risk.HIGH, 2, "slow-database A");

        assertThat(calm(2)).singleElement().extracting(Incident::ended).isNull();
        assertThat(calm(1))
                .extracting(
                        Incident::started,
                        Incident::ended,
                        Incident::peakRisk,
                        Incident::peakWaiting,
                        Incident::timeouts)
                .containsExactly(tuple("2027-01-01T03:00:01Z", "2027-01-01T03:00:05Z", Risk.EXHAUSTED, 40, 4L));
        assertThat(report(Risk.HIGH, 1, null))
                .extracting(Incident::number, Incident::timeouts)
                .containsExactly(tuple(2L, 0L), tuple(1L, 4L));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # first,         then,              waiting (first 10), kept
            ,                slow-database A,   1,  slow-database,   A
            slow-database A, ,                  99, slow-database,   A
            slow-database,   slow-database A,   1,  slow-database,   A
            slow-database A, slow-database,     99, slow-database,   A
            slow-database A, lock-contention B, 99, lock-contention, B
            slow-database A, pool-too-small B,  9,  slow-database,   A
            """)
    void theDiagnosisIsThatOfThePeakButNeverOneThatKnowsLess(
            String first, String then, int waiting, String cause, String culprit) {
        report(Risk.HIGH, 10, first);

        assertThat(report(Risk.HIGH, waiting, then))
                .extracting(Incident::cause, Incident::culprit)
                .containsExactly(tuple(cause, culprit));
    }

    @Test
    void beingBlindIsNoRecoveryButClosingThePoolIs() {
        report(Risk.HIGH, 1, null);
        second += 60;

        assertThat(report(Set.of("pool")).get(0).ended()).isNull();
        assertThat(report(Set.of()).get(0).ended()).isEqualTo(START.toString());
    }

    @Test
    void eachPoolHasItsOwnAndOnlyTheLatestThatHaveEndedAreKept() {
        for (int i = 0; i < 30; i++) {
            report(Set.of(), moment("steady", Risk.HIGH, 1, null), moment("pool" + i, Risk.HIGH, 1, null));
        }
        second += 3;

        List<Incident> kept = report(Set.of(), moment("steady", Risk.HIGH, 1, null));

        assertThat(kept).hasSize(21).first().extracting(Incident::pool).isEqualTo("pool29");
        assertThat(kept).last().extracting(Incident::pool, Incident::ended).containsExactly("steady", null);
    }
}
