package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.Protection;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Incidents with protection on, on a real server and with Hikari's 30 s timeout. Each is contained, and still diagnosed. */
@Tag("outages")
@Isolated
class ProtectedOutagesTest {
    private static final String ON = "poolguard.protection.enabled=true";

    private final Database database = Postgres.shared().newDatabase();

    private static void expectInnocentsServed(Scene scene) {
        int until = scene.innocent.completed() + 40;
        await().atMost(Duration.ofSeconds(20)).until(() -> scene.innocent.completed() > until);
        assertThat(scene.innocent.failures()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            pay,     60, work-while-holding, spring.datasource.hikari.minimum-idle=1
            restock, 40, lock-contention,    spring.threads.virtual.enabled=true
            export,  10, connection-leak,    spring.jpa.open-in-view=false
            """)
    void oneRouteIsRefusedAndTheOthersAreServed(String method, int perSecond, String cause, String setting) {
        try (Scene scene = Scene.patient(database, 10, ON, setting)) {
            scene.settle();
            scene.requests(method, perSecond);

            Finding finding = scene.expect(cause, "Orders." + method);
            Report report = Reports.eventually(
                    scene.guard,
                    15,
                    _ -> assertThat(scene.report().protection().refused()).isPositive());

            Reports.eventually(
                    scene.guard,
                    15,
                    _ -> assertThat(scene.report().protection().limited())
                            .extracting(Protection.Limit::work)
                            .containsExactly("GET /orders/{method}"));

            expectInnocentsServed(scene);
            assertThat(finding.evidence()).doesNotContainKey("protection");
            assertThat(scene.report().risk()).isEqualTo(Risk.EXHAUSTED);
            assertThat(scene.report().protection().refusedByWork()).containsOnlyKeys("GET /orders/{method}");
            assertThat(scene.guard.report().incidents())
                    .as(report.toString())
                    .extracting(Incident::cause)
                    .containsExactly(cause);
        }
    }

    @Test
    void aRefusalNamesItsCauseReachesAnExceptionHandlerAndIsMetered() throws Exception {
        try (Scene scene = Scene.patient(
                database,
                4,
                ON,
                "poolguard.protection.max-wait=300ms",
                "management.endpoints.web.exposure.include=poolguard,prometheus")) {
            scene.settle();
            try (Load _ = scene.requests("pay", 40)) {
                scene.expect("work-while-holding", "Orders.pay");

                await().untilAsserted(() -> {
                    HttpResponse<String> answer = scene.http().get("/orders/pay");
                    assertThat(answer.statusCode()).isEqualTo(503);
                    assertThat(answer.body())
                            .startsWith(
                                    "Pool Guard refused GET /orders/{method} a connection of pool 'dataSource' because")
                            .contains("Cause: work-while-holding at com.example.staged.Orders.pay(Orders.java:");
                });
                await().untilAsserted(() -> assertThat(
                                scene.http().get("/actuator/prometheus").body())
                        .containsPattern(
                                "poolguard_protection_refused_total\\{pool=\"dataSource\",work=\"GET /orders/\\{method}\"} [1-9]")
                        .containsPattern("poolguard_protection_limit_connections\\{.*} 3"));
                await().untilAsserted(() -> assertThat(scene.http()
                                .json("/actuator/poolguard/pools/dataSource")
                                .at("/work/0/refused")
                                .asInt())
                        .isPositive());
                assertThat(scene.report().littlesLaw().demand())
                        .isGreaterThan(scene.report().littlesLaw().busyConnections());
            }

            scene.expectRecovery("work-while-holding", 30);
            assertThat(scene.report().protection().limited()).isEmpty();
        }
    }

    @Test
    void aStampededRouteIsStillAFloodWhileItIsRefused() {
        try (Scene scene = Scene.patient(database, 4, ON)) {
            scene.requests("search", 10);
            scene.billing("remind", 5);
            scene.settle();
            scene.billing("remind", 200);

            scene.expect("borrow-flood", "Billing.remind");
            expectInnocentsServed(scene);

            assertThat(scene.report().cause()).isEqualTo("borrow-flood");
            assertThat(scene.report().protection().refusedByWork()).containsOnlyKeys("GET /billing/{method}");
        }
    }

    @Test
    void aReclaimedLeakIsStillReported() throws Exception {
        try (Scene scene = Scene.patient(database, 4, ON, "POOLGUARD.PROTECTION.RECLAIM-AFTER=2")) {
            scene.request("export");

            Reports.eventually(scene.guard, 20, report -> {
                assertThat(scene.report().protection().reclaimed())
                        .singleElement()
                        .extracting(Protection.Reclaimed::culprit)
                        .asString()
                        .contains("Orders.export(");
                assertThat(scene.report().leaked()).isZero();
                assertThat(Reports.finding(report, "connection-leak").summary())
                        .contains("has taken back", "Orders.export(");
            });
        }
    }

    @Test
    void withProtectionOffACauseThatItWouldContainMentionsIt() {
        try (Scene scene = Scene.patient(database, 4)) {
            scene.settle();
            scene.requests("pay", 20);

            assertThat(scene.expect("work-while-holding", "Orders.pay")
                            .evidence()
                            .get("protection"))
                    .asString()
                    .contains("poolguard.protection.enabled=true");
            assertThat(scene.report().protection()).isNull();
        }
    }
}
