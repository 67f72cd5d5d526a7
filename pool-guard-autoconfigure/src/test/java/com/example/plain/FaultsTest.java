package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Puts a guarded pool and a bare one through the same fault. */
@Execution(ExecutionMode.CONCURRENT)
class FaultsTest {

    private static HikariDataSource filledPool(Database database) {
        HikariDataSource pool = database.at(database.url() + "?socketTimeout=2").pool(3);
        pool.setConnectionTimeout(1500);
        pool.setValidationTimeout(250);
        return Database.filled(pool);
    }

    private static ApplicationContextRunner guarding(HikariDataSource pool) {
        return Contexts.guarded()
                .withBean("dataSource", HikariDataSource.class, () -> pool)
                .withPropertyValues("poolguard.budget.replicas=2");
    }

    /** What a caller sees who was holding a connection, and then borrows again. */
    private static List<Object> experience(DataSource pool, Connection held) throws SQLException {
        SQLException inUse =
                (SQLException) catchThrowable(() -> held.createStatement().execute("select 1"));
        held.close();
        await().atMost(Duration.ofSeconds(20))
                .until(() -> catchThrowable(() -> pool.getConnection().close()) != null);
        return List.of(
                inUse.getClass(),
                inUse.getSQLState(),
                held.isClosed(),
                catchThrowable(() -> pool.getConnection().close()).getClass());
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUSING", "SILENT"})
    void anOutageIsFeltAsWithoutPoolGuardAndBothRecover(Relay.Mode outage) throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (Relay relay = new Relay(database.port());
                HikariDataSource bare = filledPool(database.onPort(relay.port()))) {
            guarding(filledPool(database.onPort(relay.port()))).run(context -> {
                PoolGuard guard = context.getBean(PoolGuard.class);
                DataSource guarded = context.getBean(DataSource.class);
                try (Load load = Load.of(guarded, 20, "select 1");
                        Load bareLoad = Load.of(bare, 20, "select 1")) {
                    Reports.eventually(
                            guard,
                            10,
                            report ->
                                    assertThat(report.budgets().get(0).status()).isEqualTo(Budget.Status.FITS));
                    Connection held = guarded.getConnection();
                    Connection bareHeld = bare.getConnection();
                    relay.mode(outage);
                    if (outage == Relay.Mode.REFUSING) {
                        relay.cutAll();
                    }
                    assertThat(experience(guarded, held)).isEqualTo(experience(bare, bareHeld));
                    Reports.eventually(guard, 15, report -> {
                        assertThat(report.pools().get("dataSource").cause()).isEqualTo("database-unreachable");
                        assertThat(report.budgets().get(0).staleSeconds()).isPositive();
                    });
                    relay.mode(Relay.Mode.OPEN);
                    int before = load.completed();
                    int bareBefore = bareLoad.completed();
                    Reports.eventually(guard, 40, report -> {
                        assertThat(List.of(load.completed() - before, bareLoad.completed() - bareBefore))
                                .allMatch(served -> served > 20);
                        assertThat(report.risk()).isEqualTo(Risk.LOW);
                        assertThat(report.budgets().get(0).staleSeconds()).isNull();
                    });
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"refused, cannot be reached", "denied, denied the probe's query"})
    void troubleThatOnlyTheProbeHasIsNoIncident(String trouble, String reason) throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (Relay relay = new Relay(database.port())) {
            HikariDataSource pool = filledPool(database.onPort(relay.port()));
            if (trouble.equals("refused")) {
                relay.mode(Relay.Mode.REFUSING);
            } else {
                database.admin().execute("revoke select on pg_roles, pg_stat_activity from public");
            }
            guarding(pool).run(context -> {
                PoolGuard guard = context.getBean(PoolGuard.class);
                try (Load load = Load.of(context.getBean(DataSource.class), 20, "select 1")) {
                    Report during = Reports.eventually(guard, 15, report -> {
                        assertThat(report.risk()).isEqualTo(Risk.LOW);
                        assertThat(report.budgets().get(0).reason()).contains(reason);
                    });
                    assertThat(during.budgets().get(0).status()).isEqualTo(Budget.Status.UNKNOWN);
                    assertThat(Reports.alarms(during)).isEmpty();
                    relay.mode(Relay.Mode.OPEN);
                    database.admin().execute("grant select on pg_roles to public");
                    Reports.eventually(
                            guard,
                            30,
                            report ->
                                    assertThat(report.budgets().get(0).status()).isEqualTo(Budget.Status.FITS));
                    assertThat(guard.pool("dataSource")
                                    .orElseThrow()
                                    .database()
                                    .unknown()
                                    .toString()
                                    .contains("GRANT"))
                            .isEqualTo(trouble.equals("denied"));
                    assertThat(load.failures()).isEmpty();
                }
            });
        }
    }
}
