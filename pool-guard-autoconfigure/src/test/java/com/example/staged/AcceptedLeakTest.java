package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Isolated
@ExtendWith(OutputCaptureExtension.class)
class AcceptedLeakTest {

    @Test
    void isQuietWhileThePoolCopesAndExplainsTheIncidentThatItCauses(CapturedOutput output) {
        try (Scene scene = new Scene(
                Postgres.shared().newDatabase(),
                5,
                "poolguard.ignore=Open-In-View, connection-leak:com.example.staged.Orders.export")) {
            scene.requests("export", 0.01);
            Report coping = Reports.eventually(
                    scene.guard,
                    20,
                    report -> assertThat(Reports.finding(report, "connection-leak"))
                            .extracting(Finding::severity, Finding::accepted)
                            .containsExactly(Severity.INFO, true));
            assertThat(coping.risk()).isEqualTo(Risk.ELEVATED);
            assertThat(coping.summary()).contains("only by what poolguard.ignore accepts");
            assertThat(output).doesNotContain("connection-leak", "open-in-view: ");
            await().untilAsserted(() -> assertThat(scene.bean(MeterRegistry.class)
                            .find("poolguard.accepted")
                            .gauges())
                    .hasSize(2));

            scene.requests("export", 5);
            Reports.eventually(scene.guard, 20, report -> {
                assertThat(report.incidents()).extracting(Incident::cause).containsExactly("connection-leak");
                assertThat(report.summary()).contains("Orders.export");
                assertThat(output).contains("connection-leak: ");
            });
        }
    }
}
