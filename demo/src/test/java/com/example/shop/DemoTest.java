package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class DemoTest {

    @Autowired
    private PoolGuard guard;

    @Test
    void drivesTrafficAtItsOwnDatabase() {
        await().atMost(Duration.ofSeconds(40)).untilAsserted(() -> {
            Report report = guard.report();
            assertThat(report.risk()).isEqualTo(Risk.LOW);
            assertThat(report.budgets()).singleElement().extracting(Budget::status, Budget::usable).containsExactly(Budget.Status.FITS, 97);
        });
    }
}
