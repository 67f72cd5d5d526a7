package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Source;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What reaches the engineer when nobody can open the endpoint. */
@Tag("outages")
@Isolated
@ExtendWith(OutputCaptureExtension.class)
class UnreachableActuatorTest {

    @Test
    void theLogAndTheTimeoutCarryTheDiagnosis(CapturedOutput output) {
        try (Scene scene = new Scene(Postgres.shared().newDatabase(), 3)) {
            try (Load load = scene.tasks(20, scene.orders::pay)) {
                await().until(() -> output.getAll().contains("work-while-holding: "));
                assertThat(load.failures()).as("timeouts before the diagnosis").isEmpty();
                await().until(() -> !load.failures().isEmpty());
                assertThat(load.failures().get(0))
                        .hasStackTraceContaining("Pool Guard: work-while-holding: ")
                        .hasStackTraceContaining(Source.line(Orders.class, "pay", "/partner"));
            }
            await().atMost(Duration.ofSeconds(40)).until(() -> output.getAll().contains("has recovered"));
            assertThat(output.getAll()).containsOnlyOnce("is at risk").containsOnlyOnce("has recovered");
        }
    }
}
