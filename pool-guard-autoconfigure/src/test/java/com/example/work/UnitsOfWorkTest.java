package com.example.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Http;
import com.example.support.Load;
import com.example.support.Reports;
import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.internal.work.Work;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.core.JmsTemplate;

@Execution(ExecutionMode.SAME_THREAD)
class UnitsOfWorkTest {

    private static ConfigurableApplicationContext context;
    private static PoolGuard guard;
    private static Http http;

    @BeforeAll
    static void start() {
        context = new SpringApplicationBuilder(Office.class)
                .properties(Contexts.h2().properties())
                .properties(
                        "management.observations.enable.http=false",
                        "management.server.port=0",
                        "management.server.address=127.0.0.1",
                        "management.endpoints.web.exposure.include=health,poolguard",
                        "poolguard.window=60s")
                .run();
        guard = context.getBean(PoolGuard.class);
        http = Http.of(context);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    private static PoolDetail detail() {
        return guard.pool("dataSource").orElseThrow();
    }

    private static void expectBorrows(String work, int borrows) {
        await().untilAsserted(() -> {
            PoolDetail detail = detail();
            assertThat(detail.work())
                    .extracting(
                            PoolDetail.Work::name,
                            unit -> Math.round(unit.borrowsPerSecond() * detail.callSitesSeconds()))
                    .contains(tuple(work, (long) borrows));
        });
    }

    @Test
    void aRequestGoesByItsPatternAndNeverByWhatTheClientSent() throws Exception {
        Map<String, String> routes = Map.of(
                "/orders/secret%d?token=secret", "GET /orders/{id}",
                "/callable/secret%d", "GET /callable/{id}",
                "/stream/secret%d", "GET /stream/{id}",
                "/future/secret%d", "GET /future/{id}",
                "/forward/secret%d", "GET /forward/{id}",
                "/functional?token=secret%d", "GET /functional",
                "/legacy/secret%d", "GET /legacy/*",
                "/secret%d", "GET Office.CatchAll",
                "/refused/secret%d", "GET (no route)");
        for (String path : routes.keySet()) {
            for (int i = 0; i < 40; i++) {
                assertThat(http.get(path.formatted(i)).statusCode()).as(path).isEqualTo(200);
            }
        }
        HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + http.port() + "/legacy/x"))
                                .method("secret", HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.discarding());

        routes.values().stream()
                .filter(route -> !route.contains("no route"))
                .forEach(route -> expectBorrows(route, 40));
        expectBorrows("OTHER /legacy/*", 1);
        assertThat(detail().work()).extracting(PoolDetail.Work::name).contains("GET (no route)");
        assertThat(detail().toString()).doesNotContain("secret");
    }

    @Test
    void aBorrowBeforeRoutingGetsTheRouteThatIsFoundLater() {
        await().untilAsserted(() -> {
            http.get("/filtered/1");
            assertThat(detail().work()).extracting(PoolDetail.Work::name).contains("GET /filtered/{id}");
        });
    }

    @Test
    void tasksGoByTheirMethodAndAnyOtherThreadByItsName() throws Exception {
        for (int i = 0; i < 30; i++) {
            http.get("/start-a-job");
            Thread thread = new Thread(() -> Office.query(context.getBean(JdbcTemplate.class)), "importer-" + i);
            thread.start();
            thread.join();
        }

        expectBorrows("Office.Jobs.export", 30);
        expectBorrows("importer", 30);
        assertThat(detail().work()).extracting(PoolDetail.Work::name).contains("Office.Jobs.sweep");
    }

    @Test
    void aListenerIsNamedFromItsFirstMessageOnEvenWhereStacksAreSampled() {
        JmsTemplate jms = new JmsTemplate(context.getBean(ActiveMQConnectionFactory.class));
        try (Load busy = Load.of(context.getBean(DataSource.class), 1000, "select 1")) {
            await().until(() -> busy.completed() > 1500);
            for (int i = 0; i < 30; i++) {
                jms.convertAndSend(i == 15 ? "refunds" : "invoices", "message");
            }

            expectBorrows("Office.Jobs.invoice", 29);
            expectBorrows("Office.Jobs.refund", 1);
        }
    }

    @Test
    void startUpLastsThroughTheRunnersAndNoLonger() {
        await().untilAsserted(() -> assertThat(detail().holders())
                .extracting(PoolDetail.Holder::work, PoolDetail.Holder::state)
                .contains(tuple("start-up", "HELD_ON_PURPOSE")));
        assertThat(Work.current()).isNull();
    }

    @Test
    void aHealthCheckOnTheManagementPortIsARouteToo() throws Exception {
        new Http(context.getEnvironment().getRequiredProperty("local.management.port", Integer.class))
                .get("/actuator/health");

        await().untilAsserted(() ->
                assertThat(detail().work()).extracting(PoolDetail.Work::name).contains("GET /actuator/health"));
    }

    @Test
    void aFindingAndItsHoldersCarryTheRouteAndATraceIdThatLooksLikeOne() throws Exception {
        http.get("/leak/1?trace=someone@example.com");
        http.get("/leak/2?trace=" + Office.TRACE);

        Reports.eventually(
                guard,
                20,
                report -> assertThat(Reports.finding(report, FindingIds.CONNECTION_LEAK))
                        .extracting(Finding::work, Finding::traceId, Finding::connections)
                        .containsExactly("GET /leak/{id}", Office.TRACE, 2.0));
        assertThat(detail().holders())
                .filteredOn(holder -> holder.work().equals("GET /leak/{id}"))
                .extracting(PoolDetail.Holder::traceId)
                .containsExactly(null, Office.TRACE);
        assertThat(detail().callSites()).extracting(PoolDetail.CallSite::work).contains("GET /leak/{id}");
    }
}
