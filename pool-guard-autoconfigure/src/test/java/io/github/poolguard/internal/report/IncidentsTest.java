package io.github.poolguard.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.Incident;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.Findings;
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
    private boolean strained;
    private boolean recovering;

    /** A cause is written as its id, with its culprit after a space. */
    private Moment moment(String pool, Risk risk, int waiting, String cause) {
        String[] parts = (cause == null ? FindingIds.CAUSE_UNDECIDED : cause).split(" ");
        Finding finding = Findings.of(parts[0], pool, parts.length > 1 ? parts[1] : null, "at " + second, Map.of());
        return new Moment(
                pool, risk, waiting, timeouts, strained, cause == null ? null : finding, recovering, List.of(finding));
    }

    private List<Incident> report(Set<String> blind, Moment... pools) {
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

        assertThat(calm(9)).singleElement().extracting(Incident::ended).isNull();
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

    /** Each step is a number of reports, the waiters, and the cause if there is one. */
    private Incident after(String steps) {
        List<Incident> all = List.of();
        for (String step : steps.split(";")) {
            String[] parts = step.strip().split(" ", 3);
            for (int i = 0; i < Integer.parseInt(parts[0]); i++) {
                all = report(Risk.HIGH, Integer.parseInt(parts[1]), parts.length > 2 ? parts[2] : null);
            }
        }
        return all.getFirst();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 5; 1 1 slow A                          | slow A                   | slow
            20 99; 2 1 slow A                        | null null, slow A        | slow
            2 5 slow A; 9 99                         | slow A                   | slow
            2 5 slow; 2 1 slow A; 2 99 slow          | slow A                   | slow
            2 5 slow A(A:1); 9 5 slow A(A:2)         | slow A(A:2)              | slow
            8 5 slow A; 1 99 lock B; 3 5 slow A      | slow A                   | slow
            8 5 slow A; 3 5 slow B; 2 5 slow A       | slow A                   | slow
            8 5 slow A; 5 5 slow B                   | slow A, slow B           | slow
            8 5 slow A; 8 50 lock B; 8 9 leak C      | slow A, lock B, leak C   | lock
            30 20 unreachable; 3 99 too-small A      | unreachable null, too-small A | unreachable
            """)
    void eachCauseThatLastsIsAPhaseAndTheMostHarmfulIsTheIncidents(String steps, String phases, String cause) {
        Incident incident = after(steps);
        assertThat(incident.phases())
                .extracting(phase -> phase.cause() + " " + phase.culprit())
                .containsExactly(phases.split(", "));
        assertThat(incident.cause()).isEqualTo(cause);
    }

    @Test
    void aPhaseBeginsWhenItsCauseWasFirstSeen() {
        assertThat(after("8 5 slow A; 4 10 lock B").phases())
                .extracting(Incident.Phase::started, Incident.Phase::waitedSeconds)
                .containsExactly(tuple("2027-01-01T03:00:00Z", 35L), tuple("2027-01-01T03:00:08Z", 40L));
    }

    @Test
    void recoveryRewritesNothing() {
        String summary = after("3 5 slow A").summary();
        recovering = true;
        assertThat(after("30 99 slow B"))
                .extracting(Incident::culprit, Incident::summary)
                .containsExactly("A", summary);
    }

    @Test
    void ofVeryManyPhasesTheFirstTheWorstAndTheLastAreKept() {
        assertThat(after("2 1 first; 2 99 worst;" + "2 5 a; 2 5 b;".repeat(20) + "2 1 last")
                        .phases())
                .extracting(Incident.Phase::cause)
                .hasSize(10)
                .startsWith("first", "worst")
                .endsWith("last");
    }

    @Test
    void aPoolThatStaysFullHasNotRecoveredForAMinute() {
        report(Risk.HIGH, 5, "slow A");
        strained = true;
        assertThat(calm(59)).singleElement().extracting(Incident::ended).isNull();
        assertThat(calm(1)).singleElement().extracting(Incident::ended).isEqualTo(START.toString());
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
        second += 10;

        List<Incident> kept = report(Set.of(), moment("steady", Risk.HIGH, 1, null));

        assertThat(kept).hasSize(21).first().extracting(Incident::pool).isEqualTo("pool29");
        assertThat(kept).last().extracting(Incident::pool, Incident::ended).containsExactly("steady", null);
    }
}
