package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Http;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Risk;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.lang.management.ManagementFactory;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.management.ObjectName;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

@Isolated
@ExtendWith(OutputCaptureExtension.class)
class EndpointTest {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Plain {}

    static ConfigurableApplicationContext start(WebApplicationType type, Database database, String... properties) {
        return new SpringApplicationBuilder(Plain.class)
                .web(type)
                .properties(database.properties())
                .properties("management.endpoints.web.exposure.include=poolguard,prometheus")
                .properties(properties)
                .run();
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void servesTheReportOverHttpAndJmx(WebApplicationType type, CapturedOutput output) throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (ConfigurableApplicationContext context = start(
                type,
                database.at(database.url() + "?password=" + Postgres.PASSWORD),
                "spring.jmx.enabled=true",
                "management.endpoints.jmx.exposure.include=poolguard",
                "poolguard.budget.replicas=2")) {
            Http http = Http.of(context);
            context.getBean(JdbcTemplate.class).execute("select 1");
            await().untilAsserted(
                            () -> assertThat(http.get("/actuator/prometheus").body())
                                    .contains(
                                            "poolguard_risk{pool=\"dataSource\"}",
                                            "poolguard_busy_connections",
                                            "poolguard_budget_usable_connections",
                                            "hikaricp_connections_active"));
            JsonNode report = http.json("/actuator/poolguard");
            assertThat(report.at("/pools/dataSource/maximumPoolSize").asInt()).isEqualTo(10);
            assertThat(report.at("/budgets/0/status").asString()).isEqualTo("FITS");
            assertThat(http.json("/actuator/poolguard/pools/dataSource")
                            .at("/database/version")
                            .asString())
                    .startsWith("PostgreSQL 18");
            assertThat(http.json("/actuator/poolguard/plan?rate=400&hold=25ms")
                            .at("/littlesLaw/requiredSize")
                            .asInt())
                    .isEqualTo(16);
            assertThat(http.get("/actuator/poolguard/plan?rate=400").body()).contains("hold must be");
            assertThat(http.get("/actuator/poolguard/scheme").statusCode()).isEqualTo(404);
            HttpResponse<String> page =
                    http.get("/actuator/poolguard", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8");
            assertThat(page.body()).startsWith("<!DOCTYPE html>").contains("✓").doesNotContain(Postgres.PASSWORD);
            assertThat(http.get("/actuator/poolguard", "application/json").body())
                    .startsWith("{");
            assertThat(http.get("/actuator/poolguard/pools/other").statusCode()).isEqualTo(404);
            assertThat(http.get("/actuator/poolguard/puddles/dataSource").statusCode())
                    .isEqualTo(404);

            ObjectName bean = new ObjectName("org.springframework.boot:type=Endpoint,name=Poolguard");
            Object overJmx =
                    ManagementFactory.getPlatformMBeanServer().invoke(bean, "report", new Object[0], new String[0]);
            Object detail = ManagementFactory.getPlatformMBeanServer()
                    .invoke(bean, "pool", new Object[] {"dataSource"}, new String[] {"java.lang.String"});
            assertThat(List.of(report.toString(), overJmx.toString(), detail.toString()))
                    .allSatisfy(text -> assertThat(text)
                            .contains("dataSource")
                            .doesNotContain(":null", "=null", "NaN", Postgres.PASSWORD));
            assertThat(http.get("/actuator/prometheus").body()).doesNotContain(Postgres.PASSWORD);

            boolean servlet = type == WebApplicationType.SERVLET;
            assertThat(report.toString().contains("\"open-in-view\"")).isEqualTo(servlet);
            assertThat(output.getAll().contains("open-in-view: Open-in-view is on"))
                    .isEqualTo(servlet);
        }
    }

    @Test
    void agreesWithHikarisOwnMetersOnAnOrdinaryLoad() {
        try (ConfigurableApplicationContext context = start(
                WebApplicationType.SERVLET,
                Postgres.shared().newDatabase(),
                "spring.jpa.open-in-view=false",
                "poolguard.budget.replicas=2")) {
            Timer usage = context.getBean(MeterRegistry.class)
                    .get("hikaricp.connections.usage")
                    .timer();
            double millisBefore = usage.totalTime(TimeUnit.MILLISECONDS);
            long countBefore = usage.count();
            try (Load load = Load.of(context.getBean(DataSource.class), 40, "select pg_sleep(0.1)")) {
                await().until(() -> load.completed() > 100);
            }
            Reports.eventually(context.getBean(PoolGuard.class), 10, report -> {
                LittlesLaw law = report.pools().get("dataSource").littlesLaw();
                assertThat(report.pools().get("dataSource").active()).isZero();
                assertThat(law.borrowsPerSecond() * law.windowSeconds())
                        .isCloseTo(usage.count() - countBefore, withinPercentage(1));
                assertThat(law.busyConnections() * law.windowSeconds() * 1000)
                        .isCloseTo(usage.totalTime(TimeUnit.MILLISECONDS) - millisBefore, withinPercentage(3));
                assertThat(report.risk()).isEqualTo(Risk.LOW);
                assertThat(Reports.alarms(report)).isEmpty();
            });
        }
    }
}
