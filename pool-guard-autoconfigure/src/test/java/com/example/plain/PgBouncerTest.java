package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.PgBouncer;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.Severity;
import java.util.HashSet;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@Execution(ExecutionMode.CONCURRENT)
class PgBouncerTest {

    private static ApplicationContextRunner through(PgBouncer pooler, boolean console) {
        return Contexts.on(pooler.database).withPropertyValues(console ? PgBouncer.CONSOLE : new String[0]);
    }

    @ParameterizedTest
    @ValueSource(strings = {"poolguard.enabled=true", "poolguard.pgbouncer.username=nobody"})
    void withoutItsConsoleThereIsNoFalseAlarm(String property) throws Exception {
        try (PgBouncer pooler = new PgBouncer(Postgres.shared().newDatabase(), "pool_mode = transaction")) {
            through(pooler, false)
                    .withPropertyValues("poolguard.budget.replicas=100", property)
                    .run(context -> Reports.eventually(context.getBean(PoolGuard.class), 10, report -> {
                        assertThat(report.budgets())
                                .extracting(Budget::scope, Budget::status)
                                .containsExactly(tuple(Budget.Scope.POOLER, Budget.Status.UNKNOWN));
                        assertThat(Reports.alarms(report)).isEmpty();
                    }));
        }
    }

    @Test
    void withItsConsoleThereAreTwoBudgets() throws Exception {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " connection limit 30");
        try (PgBouncer pooler = new PgBouncer(
                database,
                "pool_mode = transaction",
                "max_client_conn = 2000",
                "default_pool_size = 30",
                "reserve_pool_size = 5",
                "max_db_connections = 33")) {
            through(pooler, true)
                    .withPropertyValues(
                            "poolguard.budget.replicas=100",
                            "poolguard.budget.other-clients.api.pool-size=50",
                            "poolguard.budget.other-clients.api.via-pooler=true")
                    .run(context -> Reports.eventually(
                            context.getBean(PoolGuard.class),
                            10,
                            report -> assertThat(report.budgets())
                                    .extracting(Budget::scope, Budget::status, Reports::requiredAlone, Budget::usable)
                                    .containsExactly(
                                            tuple(Budget.Scope.ROLE, Budget.Status.EXCEEDED, 33L, 30),
                                            tuple(Budget.Scope.POOLER, Budget.Status.FITS, 1050L, 2000),
                                            tuple(Budget.Scope.SERVER, Budget.Status.FITS, 33L, 397))));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"poolguard.budget.max-connections=100", "poolguard.enabled=true"})
    void aPoolThatHasNotBeenReadIsNotHeldAgainstTheServer(String property) throws Exception {
        try (PgBouncer pooler =
                new PgBouncer(Postgres.shared().newDatabase(), "pool_mode = transaction", "max_client_conn = 2000")) {
            Database refused = new Database(pooler.database.url(), "stranger", "wrong", null);
            Contexts.guarded()
                    .withBean("read", HikariDataSource.class, () -> pooler.database.pool(10))
                    .withBean("unread", HikariDataSource.class, () -> refused.pool(10))
                    .withPropertyValues(PgBouncer.CONSOLE)
                    .withPropertyValues(property, "poolguard.budget.replicas=50", "poolguard.budget.on-exceeded=fail")
                    .run(context -> {
                        assertThat(context).hasNotFailed();
                        Reports.eventually(
                                context.getBean(PoolGuard.class),
                                10,
                                report -> assertThat(report.budgets())
                                        .extracting(Budget::scope, Budget::status, Reports::requiredAlone)
                                        .containsExactly(
                                                tuple(Budget.Scope.POOLER, Budget.Status.FITS, 1000L),
                                                tuple(Budget.Scope.SERVER, Budget.Status.FITS, 20L)));
                    });
        }
    }

    @Test
    void inSessionModeThePoolsMustFitItsServerPool() throws Exception {
        try (PgBouncer pooler = new PgBouncer(Postgres.shared().newDatabase(), "default_pool_size = 4")) {
            through(pooler, true)
                    .withPropertyValues("poolguard.budget.replicas=1")
                    .run(context -> {
                        context.getBean(DataSource.class).getConnection().close();
                        Reports.eventually(context.getBean(PoolGuard.class), 20, report -> {
                            assertThat(report.budgets().get(0))
                                    .extracting(Budget::scope, Budget::status, Budget::usable)
                                    .containsExactly(Budget.Scope.POOLER, Budget.Status.EXCEEDED, 4);
                            assertThat(Reports.finding(report, "pooler-session-mode")
                                            .severity())
                                    .isEqualTo(Severity.INFO);
                            assertThat(report.pools().get("dataSource").cause()).isEqualTo("pooler-queueing");
                        });
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itsQueueIsNeverASlowDatabase(boolean console) throws Exception {
        try (PgBouncer pooler =
                new PgBouncer(Postgres.shared().newDatabase(), "pool_mode = transaction", "default_pool_size = 2")) {
            through(pooler, console).run(context -> {
                try (Load load = Load.of(context.getBean(DataSource.class), 60, "select pg_sleep(0.05)")) {
                    Set<String> seen = new HashSet<>();
                    Report last = Reports.eventually(context.getBean(PoolGuard.class), 15, report -> {
                        seen.addAll(Reports.alarms(report));
                        assertThat(report.pools().get("dataSource").cause()).isEqualTo("pooler-queueing");
                    });
                    assertThat(seen).doesNotContain("slow-database", "pool-too-small");
                    assertThat(Reports.finding(last, "pooler-queueing").evidence())
                            .containsKey(console ? "clWaiting" : "source");
                    assertThat(load.completed()).isPositive();
                }
            });
        }
    }
}
