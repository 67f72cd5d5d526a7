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
import io.github.poolguard.Severity;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.web.client.RestClient;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "poolguard.test.mode=off")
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
                                .allMatch(name -> name.matches(
                                        "GET /shop/[a-z-]+|Stocktaking.count|Warehouse.(stock|reprice)|start-up")));
        assertThat(guard.pool("dataSource").orElseThrow().work().stream()
                        .mapToDouble(PoolDetail.Work::share)
                        .sum())
                .isCloseTo(1, within(0.005));
    }

    @ParameterizedTest
    @Tag("outages")
    @CsvSource(textBlock = """
            slow-database,                GET /shop/sales-report
            lock-contention,              GET /shop/restock
            work-while-holding,           GET /shop/checkout
            open-in-view-hold,            GET /shop/receipt
            connection-leak,              GET /shop/export
            nested-acquisition,           GET /shop/refund
            cross-thread-deadlock,        GET /shop/reserve
            borrow-flood,                 Warehouse.reprice
            pool-too-small,               GET /shop/browse
            server-connections-exhausted,
            database-unreachable,
            slow-connect,
            pool-suspended,
            """)
    void stagesAndHeals(String cause, String work) {
        Instant stagedAt = Instant.now();
        post("/demo/stage/" + cause);
        try {
            await().untilAsserted(() -> assertThat(
                            guard.report().pools().get("dataSource").cause())
                    .as(guard.report().toString())
                    .isEqualTo(cause));
            await().untilAsserted(() -> assertThat(guard.report().findings())
                    .extracting(Finding::id, Finding::work)
                    .contains(tuple(cause, work)));
        } finally {
            post("/demo/heal");
        }
        isHealthyOnItsOwnDatabase();
        // Staged back to back, the causes are phases of one incident, and healing adds none.
        assertThat(guard.report().incidents().stream()
                        .flatMap(incident -> incident.phases().stream())
                        .filter(phase -> phase.cause() != null
                                && Instant.parse(phase.started()).isAfter(stagedAt)))
                .allMatch(phase -> phase.cause().equals(cause));
    }

    @Test
    void oneHealMendsALeakThatHasRequestsQueueing() {
        post("/demo/stage/connection-leak");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> guard.report().pools().get("dataSource").timeouts() > 0
                        && guard.report().pools().get("dataSource").leaked() >= 9);
        post("/demo/heal");
        isHealthyOnItsOwnDatabase();
        assertThat(guard.report().pools().get("dataSource").leaked()).isZero();
    }

    @Test
    void opensAndClosesPoolsThatNobodyWatches() {
        post("/demo/stage/unwatched-pools");
        try {
            await().untilAsserted(() -> assertThat(guard.report().findings())
                    .extracting(Finding::id, Finding::severity)
                    .contains(tuple("unwatched-pools", Severity.WARNING)));
        } finally {
            post("/demo/heal");
        }
        await().untilAsserted(() -> assertThat(guard.report().findings())
                .extracting(Finding::id, Finding::severity)
                .doesNotContain(tuple("unwatched-pools", Severity.WARNING)));
    }

    private void post(String path) {
        RestClient.create(customers.baseUrl()).post().uri(path).retrieve().toBodilessEntity();
    }
}
