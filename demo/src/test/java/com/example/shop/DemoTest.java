package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Risk;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @Test
    void allHeldTimeBelongsToARouteOrAJob() {
        await().untilAsserted(
                        () -> assertThat(guard.pool("dataSource").orElseThrow().work())
                                .extracting(PoolDetail.Work::name)
                                .contains("GET /shop/browse", "Stocktaking.count")
                                .allMatch(name -> name.matches("GET /shop/[a-z-]+|Stocktaking.count|start-up")));
        assertThat(guard.pool("dataSource").orElseThrow().work().stream()
                        .mapToDouble(PoolDetail.Work::share)
                        .sum())
                .isCloseTo(1, within(0.005));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            slow-database,                GET /shop/sales-report
            lock-contention,              GET /shop/restock
            work-while-holding,           GET /shop/checkout
            open-in-view-hold,            GET /shop/receipt
            connection-leak,              GET /shop/export
            nested-acquisition,           GET /shop/refund
            pool-too-small,               GET /shop/browse
            server-connections-exhausted,
            database-unreachable,
            """)
    void stagesAndHeals(String cause, String route) {
        RestClient demo = RestClient.create(customers.baseUrl());
        demo.post().uri("/demo/stage/" + cause).retrieve().toBodilessEntity();
        try {
            await().untilAsserted(() -> assertThat(
                            guard.report().pools().get("dataSource").cause())
                    .as(guard.report().toString())
                    .isEqualTo(cause));
            await().untilAsserted(() -> assertThat(guard.report().findings())
                    .extracting(Finding::id, Finding::work)
                    .contains(tuple(cause, route)));
        } finally {
            demo.post().uri("/demo/heal").retrieve().toBodilessEntity();
        }
        isHealthyOnItsOwnDatabase();
    }
}
