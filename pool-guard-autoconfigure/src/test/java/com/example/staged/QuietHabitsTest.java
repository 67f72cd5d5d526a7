package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Postgres;
import com.example.support.Reports;
import com.example.support.Source;
import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import io.github.poolguard.Severity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Habits are told at one request a second, long before they hurt. */
@Execution(ExecutionMode.CONCURRENT)
class QuietHabitsTest {

    private static Finding atOneASecond(String method, String id, String... properties) {
        try (Scene scene = new Scene(Postgres.shared().newDatabase(), 10, properties)) {
            scene.requests(method, 1);
            Report report = Reports.eventually(
                    scene.guard,
                    15,
                    latest -> assertThat(Reports.finding(latest, id).evidence()).containsKey("fillsPoolAtPerSecond"));
            assertThat(report.incidents()).isEmpty();
            assertThat(Reports.finding(report, id).severity()).isEqualTo(Severity.INFO);
            return Reports.finding(report, id);
        }
    }

    @Test
    void aSlowCallSaysAtWhatRateItWouldFillThePool() {
        Finding finding = atOneASecond("pay", "call-while-holding");
        assertThat(finding.culprit()).isEqualTo(Source.line(Orders.class, "pay", "/partner"));
        assertThat(finding.summary()).contains("making an HTTP call", "would fill at", "if the other side took");
    }

    @Test
    void anObservedCallIsSeenHoweverQuickItIs() {
        assertThat(atOneASecond("ping", "call-while-holding").culprit())
                .isEqualTo(Source.line(Orders.class, "ping", "toBodilessEntity"));
    }

    @Test
    void nestingSaysAtWhatRateItWouldDeadlock() {
        assertThat(atOneASecond("refund", "nested-acquisition").summary())
                .contains("would deadlock with 10", "a second");
    }
}
