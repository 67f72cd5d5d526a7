package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Risk;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.web.client.RestClient;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class DemoTest {

    @Autowired
    private PoolGuard guard;

    @Autowired
    private Customers customers;

    @BeforeEach
    void isHealthyOnItsOwnDatabase() {
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            assertThat(guard.report().risk()).isEqualTo(Risk.LOW);
            assertThat(guard.report().budgets())
                    .singleElement()
                    .extracting(Budget::status, Budget::usable)
                    .containsExactly(Budget.Status.FITS, 97);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "slow-database",
                "lock-contention",
                "work-while-holding",
                "open-in-view-hold",
                "connection-leak",
                "nested-acquisition",
                "pool-too-small",
                "server-connections-exhausted",
                "database-unreachable"
            })
    void stagesAndHeals(String cause) {
        RestClient demo = RestClient.create(customers.baseUrl());
        demo.post().uri("/demo/stage/" + cause).retrieve().toBodilessEntity();
        try {
            await().untilAsserted(() -> assertThat(
                            guard.report().pools().get("dataSource").cause())
                    .as(guard.report().toString())
                    .isEqualTo(cause));
        } finally {
            demo.post().uri("/demo/heal").retrieve().toBodilessEntity();
        }
        isHealthyOnItsOwnDatabase();
    }
}
