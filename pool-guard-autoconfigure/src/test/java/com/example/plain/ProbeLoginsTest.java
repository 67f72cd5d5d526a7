package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.MySql;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.mysql.cj.jdbc.MysqlDataSource;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mariadb.jdbc.MariaDbDataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** The probe's logins cost the application neither its account nor a slot. */
@Execution(ExecutionMode.CONCURRENT)
class ProbeLoginsTest {

    private static void pass(PoolGuard guard, int seconds) {
        Instant until = Instant.now().plusSeconds(seconds);
        Reports.eventually(
                guard,
                seconds + 10,
                report -> assertThat(Instant.parse(report.time())).isAfter(until));
    }

    @Test
    void aPasswordThatChangesOnTheServerFirstLocksNoAccount() throws Exception {
        try (MySql server = new MySql("--max-password-errors=3")) {
            Database database = server.newDatabase("mariadb");
            // Each URL has a probe of its own, and the server counts their failures together.
            List<HikariDataSource> pools = IntStream.range(0, 3)
                    .mapToObj(i -> Database.filled(database.at(database.url() + "&prepStmtCacheSize=1" + i)
                            .pool(1)))
                    .toList();
            database.admin().execute("alter user " + database.user() + " identified by 'rotated'");
            Contexts.guarded().withPropertyValues("poolguard.budget.replicas=1").run(context -> {
                PoolGuard guard = context.getBean(PoolGuard.class);
                DataSource used = guard.watch("used", pools.get(0));
                pools.forEach(pool -> guard.watch(pool.getPoolName(), pool));
                try (Load load = Load.of(used, 10, "select 1")) {
                    pass(guard, 9);
                    assertThatCode(() -> new Database(database.url(), database.user(), "rotated", null)
                                    .connect()
                                    .close())
                            .doesNotThrowAnyException();
                    assertThat(guard.report().budgets().get(0).reason()).contains("not tried again");
                    pools.get(0).setPassword("rotated");
                    Reports.eventually(
                            guard,
                            30,
                            report ->
                                    assertThat(report.budgets().get(0).usable()).isPositive());
                    assertThat(load.failures()).isEmpty();
                } finally {
                    pools.forEach(HikariDataSource::close);
                }
            });
        }
    }

    @Test
    void aRejectedPasswordIsTriedAgainOnceThePoolHasConnectedWithIt() {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " nologin");
        Contexts.on(database).withPropertyValues("poolguard.budget.replicas=1").run(context -> {
            PoolGuard guard = context.getBean(PoolGuard.class);
            Reports.eventually(
                    guard,
                    15,
                    report -> assertThat(report.budgets().get(0).reason()).contains("not tried again"));
            database.admin().execute("alter role " + database.user() + " login");
            context.getBean(DataSource.class).getConnection().close();
            Reports.eventually(
                    guard,
                    15,
                    report -> assertThat(report.budgets().get(0).status()).isEqualTo(Budget.Status.FITS));
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFirstBorrowDuringTheFirstProbeGetsTheOnlySlot(boolean behindRouter) throws IOException {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " connection limit 1");
        try (Relay relay = new Relay(database.port());
                HikariDataSource pool = database.onPort(relay.port()).pool(1)) {
            relay.mode(Relay.Mode.SLOW);
            Contexts.guarded()
                    .withBean(
                            DataSource.class,
                            () -> behindRouter ? Contexts.router(Map.of("only", pool), () -> "only") : pool)
                    .run(context -> {
                        await().pollInterval(Duration.ofMillis(10)).until(() -> sessions(database) == 1);
                        // Only the probe's connection stays slow.
                        relay.mode(Relay.Mode.OPEN);
                        try (Connection first =
                                context.getBean(DataSource.class).getConnection()) {
                            assertThat(first.isValid(5)).isTrue();
                        }
                        Reports.eventually(
                                context.getBean(PoolGuard.class),
                                10,
                                report -> assertThat(Reports.budget(report, Budget.Scope.ROLE)
                                                .usable())
                                        .isOne());
                    });
        }
    }

    @Test
    void aPasswordThatIsSuppliedUnderThePoolsMonitorIsNoSilentServer() {
        Database database = Postgres.shared().newDatabase();
        HikariDataSource pool = new HikariDataSource() {
            @Override
            public synchronized Credentials getCredentials() {
                return super.getCredentials();
            }
        };
        Contexts.guarded()
                .withBean(HikariDataSource.class, () -> database.configure(pool, 1))
                .run(context -> {
                    Report first = Reports.eventually(
                            context.getBean(PoolGuard.class),
                            15,
                            report ->
                                    assertThat(report.budgets().get(0).reason()).doesNotContain("not been read"));
                    assertThat(first.budgets().get(0).usable()).isPositive();
                });
    }

    private static int sessions(Database database) {
        return database.admin()
                .queryForObject(
                        "select count(*) from pg_stat_activity where usename = ?", Integer.class, database.user());
    }

    @Test
    void whileAPoolIsRefusedTheProbeDoesNotCompeteForTheNextFreeSlot() {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " connection limit 2");
        AtomicInteger probeLogins = new AtomicInteger();
        HikariDataSource pool = database.configure(
                new HikariDataSource() {
                    @Override
                    public Credentials getCredentials() {
                        probeLogins.addAndGet(Thread.currentThread().getName().startsWith("poolguard") ? 1 : 0);
                        return super.getCredentials();
                    }
                },
                3);
        new JdbcTemplate(pool).execute("select 1");
        Contexts.guarded()
                .withBean("dataSource", HikariDataSource.class, () -> pool)
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    Reports.eventually(
                            guard,
                            15,
                            report -> assertThat(
                                            report.pools().get("dataSource").cause())
                                    .isEqualTo("server-connections-exhausted"));
                    assertThat(probeLogins).hasValue(0);
                    database.admin().execute("alter role " + database.user() + " connection limit 5");
                    try (Load load = Load.of(context.getBean(DataSource.class), 5, "select 1")) {
                        Reports.eventually(
                                guard,
                                30,
                                report -> assertThat(Reports.budget(report, Budget.Scope.ROLE)
                                                .usable())
                                        .isEqualTo(5));
                        assertThat(probeLogins).hasPositiveValue();
                        assertThat(load.failures()).isEmpty();
                    }
                });
    }

    @Test
    void aServerThatStatesNoLimitHasAnUnknownBudgetAndTheRestGoesOn() throws Exception {
        try (MySql server = new MySql()) {
            Database database = server.newDatabase("mariadb");
            try (Relay relay = new Relay(database.port())) {
                relay.replace("@@max_connections", "0");
                Contexts.on(database.onPort(relay.port()))
                        .withPropertyValues("poolguard.budget.replicas=1")
                        .run(context -> {
                            try (Load load = Load.of(context.getBean(DataSource.class), 20, "select 1")) {
                                Reports.eventually(context.getBean(PoolGuard.class), 15, report -> {
                                    assertThat(report.budgets())
                                            .extracting(Budget::status, Budget::reason)
                                            .containsExactly(tuple(
                                                    Budget.Status.UNKNOWN, "the server states no connection limit"));
                                    assertThat(report.risk()).isEqualTo(Risk.LOW);
                                });
                                assertThat(load.failures()).isEmpty();
                            }
                        });
            }
        }
    }

    @Test
    void readsThroughEachKindOfDataSourceObject() throws Exception {
        try (MySql server = new MySql()) {
            Database mysql = server.newDatabase("mysql");
            MysqlDataSource connectorJ = new MysqlDataSource();
            connectorJ.setUrl(mysql.url());
            connectorJ.setUser(mysql.user());
            connectorJ.setPassword(mysql.password());
            Database maria = server.newDatabase("mariadb");
            MariaDbDataSource mariaDb = new MariaDbDataSource(maria.url());
            mariaDb.setUser(maria.user());
            mariaDb.setPassword(maria.password());
            Database postgres = Postgres.shared().newDatabase();
            Contexts.guarded().run(context -> {
                PoolGuard guard = context.getBean(PoolGuard.class);
                try (HikariDataSource first = guard.watch("connectorJ", Contexts.poolOver(connectorJ));
                        HikariDataSource second = guard.watch("mariaDb", Database.filled(Contexts.poolOver(mariaDb)));
                        HikariDataSource third = guard.watch(
                                "simple",
                                Contexts.poolOver(new SimpleDriverDataSource(
                                        new org.postgresql.Driver(),
                                        postgres.url(),
                                        postgres.user(),
                                        postgres.password())))) {
                    Reports.eventually(
                            guard,
                            15,
                            report -> assertThat(List.of("connectorJ", "mariaDb", "simple"))
                                    .allMatch(name ->
                                            guard.pool(name).orElseThrow().database() != null));
                    assertThat(List.of(first, second, third))
                            .extracting(HikariDataSource::isRunning)
                            .containsExactly(false, true, false);
                }
            });
        }
    }
}
