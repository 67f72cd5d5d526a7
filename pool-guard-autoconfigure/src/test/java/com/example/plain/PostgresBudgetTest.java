package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import java.io.IOException;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class PostgresBudgetTest {

    @Test
    void twelveReplicasOfTwentyExceedADefaultServer() throws Exception {
        try (Postgres server = Postgres.start(Map.of())) {
            Database database = server.newDatabase();
            Database other = server.newDatabase();
            try (Connection stranger =
                    other.at(other.url() + "?ApplicationName=undeclared").connect()) {
                assertThat(stranger.isValid(5)).isTrue();
                Contexts.on(database)
                        .withPropertyValues(
                                "poolguard.budget.replicas=12", "spring.datasource.hikari.maximum-pool-size=20")
                        .run(context -> Reports.eventually(context.getBean(PoolGuard.class), 10, report -> {
                            String name = "localhost:" + database.port();
                            assertThat(report.budgets())
                                    .containsExactly(new Budget(
                                            name,
                                            report.budgets().get(0).serverId(),
                                            Budget.Scope.SERVER,
                                            null,
                                            Budget.Status.EXCEEDED,
                                            100,
                                            97,
                                            12,
                                            Budget.ReplicasSource.CONFIGURED,
                                            20,
                                            null,
                                            0,
                                            null,
                                            0,
                                            240L,
                                            300L,
                                            3,
                                            6,
                                            List.of("dataSource"),
                                            null,
                                            Map.of("undeclared", 1),
                                            null,
                                            null));
                            assertThat(report.findings().get(0).id()).isEqualTo("budget-exceeded");
                            assertThat(report.findings().get(0).fix())
                                    .endsWith("\nspring.datasource.hikari.maximum-pool-size=6");
                        }));
            }
        }
    }

    @Test
    void eachLimitCountsOnlyTheClientsUnderIt() {
        Database first = Postgres.shared().newDatabase();
        Database second = Postgres.shared().newDatabase();
        first.admin()
                .execute("alter role " + first.user() + " connection limit 12; alter database " + second.user()
                        + " connection limit 50");
        Contexts.guarded()
                .withBean("first", HikariDataSource.class, () -> first.pool(5))
                .withBean(
                        "second",
                        HikariDataSource.class,
                        () -> second.at(second.url().replace("localhost", "127.0.0.1"))
                                .pool(7))
                .withPropertyValues(
                        "poolguard.budget.replicas=2",
                        "poolguard.budget.other-clients.etl.pool-size=4",
                        "poolguard.budget.other-clients.etl.overflow=2",
                        "poolguard.budget.other-clients.etl.database=" + second.user())
                .run(context -> Reports.eventually(
                        context.getBean(PoolGuard.class),
                        10,
                        report -> assertThat(report.budgets())
                                .extracting(Budget::scope, Budget::status, Budget::usable, Reports::requiredAlone)
                                .containsExactly(
                                        tuple(Budget.Scope.ROLE, Budget.Status.EXCEEDED_DURING_ROLLOUT, 12, 10L),
                                        tuple(Budget.Scope.DATABASE, Budget.Status.FITS, 50, 20L),
                                        tuple(Budget.Scope.SERVER, Budget.Status.FITS, 397, 30L))));
    }

    @ParameterizedTest
    @CsvSource({"SILENT, does not answer", "REFUSING, cannot be reached"})
    void aServerOutOfReachLeavesTheBudgetUnknownAndSaysWhy(Relay.Mode mode, String reason) throws IOException {
        Database database = Postgres.shared().newDatabase();
        try (Relay relay = new Relay(database.port())) {
            relay.mode(mode);
            Contexts.on(database.onPort(relay.port()))
                    .withPropertyValues("poolguard.budget.replicas=2")
                    .run(context -> {
                        Reports.eventually(context.getBean(PoolGuard.class), 15, report -> {
                            assertThat(report.budgets().get(0).status()).isEqualTo(Budget.Status.UNKNOWN);
                            assertThat(report.budgets().get(0).reason()).contains(reason);
                            assertThat(Reports.alarms(report)).isEmpty();
                        });
                    });
        }
    }

    @Test
    void aPoolThatFailedToStartRaisesNothingOnceNobodyIsAsking() {
        Database database = Postgres.shared().newDatabase();
        Contexts.on(database)
                .withPropertyValues("spring.datasource.password=wrong")
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    assertThat(catchThrowable(() ->
                                            context.getBean(DataSource.class).getConnection())
                                    .getSuppressed())
                            .isEmpty();
                    Reports.eventually(
                            guard,
                            10,
                            report -> assertThat(
                                            report.pools().get("dataSource").cause())
                                    .isEqualTo("database-unreachable"));
                    Reports.eventually(
                            guard, 20, report -> assertThat(report.risk()).isEqualTo(Risk.UNKNOWN));
                });
    }

    @Test
    void warnsWhenTheServerCutsIdleSessionsFirst() {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " set idle_session_timeout = '90s'");
        Contexts.on(database)
                .run(context -> Reports.eventually(context.getBean(PoolGuard.class), 10, report -> {
                    assertThat(Reports.finding(report, "connection-lifetime").fix())
                            .endsWith("\nspring.datasource.hikari.keepalive-time=45000");
                    assertThat(Reports.finding(report, "no-idle-transaction-timeout")
                                    .severity())
                            .isEqualTo(Severity.INFO);
                }));
    }
}
