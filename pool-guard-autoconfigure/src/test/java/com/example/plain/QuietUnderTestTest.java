package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Reports;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.test.annotation.DirtiesContext;

/** An application's own test run, in which the endpoint is not exposed and the settings are not production's. */
@Isolated
@ExtendWith(OutputCaptureExtension.class)
@DirtiesContext
@SpringBootTest(
        classes = QuietUnderTestTest.Shop.class,
        properties = {"poolguard.budget.replicas=50", "poolguard.budget.max-connections=20"})
class QuietUnderTestTest {

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, PoolGuardAutoConfiguration.class})
    static class Shop {}

    @Test
    void logsNothingThoughTheReportHasItsWarnings(@Autowired PoolGuard guard, CapturedOutput output) {
        String first = Reports.eventually(
                        guard, 10, report -> assertThat(Reports.alarms(report)).contains("budget-exceeded"))
                .time();
        Reports.eventually(guard, 10, report -> assertThat(report.time()).isNotEqualTo(first));
        assertThat(output).doesNotContain("io.github.poolguard");
    }
}
