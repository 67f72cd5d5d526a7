package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.MySql;
import com.example.support.PgBouncer;
import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the probe cannot see is never reported as absent, and each refusal is told as what it is. */
@Execution(ExecutionMode.CONCURRENT)
class HiddenSessionsTest {

    private static final String UPDATE = "update item set stock = 2";

    @AutoClose
    private static MySql mySql;

    @BeforeAll
    static void start() throws Exception {
        mySql = new MySql("--loose-max-password-errors=3", "--wait-timeout=100");
    }

    /** Has a pool queue behind a row lock, and gives the first cause that is named. */
    private static Finding behindARowLock(Database database) throws SQLException {
        database.jdbc().execute("create table item as select 1 as stock");
        AtomicReference<Finding> cause = new AtomicReference<>();
        try (Connection blocker = database.connect()) {
            blocker.setAutoCommit(false);
            blocker.createStatement().execute(UPDATE);
            Contexts.on(database)
                    .withPropertyValues("spring.datasource.hikari.maximum-pool-size=4")
                    .run(context -> {
                        try (Load load = Load.of(context.getBean(DataSource.class), 10, UPDATE)) {
                            Report report = Reports.eventually(
                                    context.getBean(PoolGuard.class),
                                    15,
                                    latest -> assertThat(latest.pools()
                                                    .get("dataSource")
                                                    .cause())
                                            .isNotNull());
                            cause.set(Reports.finding(
                                    report, report.pools().get("dataSource").cause()));
                            assertThat(load.completed()).isZero();
                        }
                    });
        }
        return cause.get();
    }

    private static Database actingAsItsOwner() {
        Database database = Postgres.shared().newDatabase();
        database.admin()
                .execute(
                        "create role %1$s_owner role %1$s; grant all on schema public to %1$s_owner; alter role %1$s set role = %1$s_owner"
                                .formatted(database.user()));
        return database;
    }

    @Test
    void aLoginThatActsAsAnotherRoleStillShowsItsLockWaits() throws SQLException {
        assertThat(behindARowLock(actingAsItsOwner()).id()).isEqualTo("lock-contention");
    }

    @Test
    void nothingIsLeftSetOnAPoolersOnlySession() throws Exception {
        try (PgBouncer pooler = new PgBouncer(actingAsItsOwner(), "pool_mode = transaction", "default_pool_size = 1")) {
            Contexts.on(pooler.database)
                    .run(context -> Reports.eventually(
                            context.getBean(PoolGuard.class),
                            15,
                            report -> assertThat(context.getBean(PoolGuard.class)
                                            .pool("dataSource")
                                            .orElseThrow()
                                            .database()
                                            .unknown())
                                    .isEmpty()));
            assertThat(pooler.database.jdbc().queryForObject("select current_user", String.class))
                    .endsWith("_owner");
        }
    }

    @Test
    void aMySqlAccountWithAnAtSignShowsItsLockWaitsAndTheirAgeInAnyZone() throws SQLException {
        Database plain = mySql.newDatabase("mariadb");
        String account = plain.user() + "@example";
        plain.admin().execute("rename user " + plain.user() + " to '" + account + "'");
        plain.admin().execute("grant process on *.* to '" + account + "'");
        plain.admin().execute("grant select on performance_schema.* to '" + account + "'");
        Finding finding = behindARowLock(new Database(plain.url(), account, plain.password(), plain.admin())
                .with("forceConnectionTimeZoneToSession=false&sessionVariables=time_zone='+09:00'"));
        assertThat(finding.id()).isEqualTo("lock-contention");
        assertThat((Double) finding.evidence().get("blockerTransactionSeconds")).isBetween(0.0, 60.0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "revoke select on pg_roles from public",
                "revoke select on pg_stat_activity from public",
                "alter role %s set track_activities = off"
            })
    void aServerThatHidesItsSessionsIsDiagnosedAsOneThatCannotBeRead(String hiding) throws SQLException {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute(hiding.formatted(database.user()));
        Finding finding = behindARowLock(database);
        assertThat(finding.summary()).contains("or with lock waits");
        assertThat(finding.evidence().get("lockWaits")).asString().startsWith("unknown: ");
    }

    private static void assertRefusedBecause(Database database, String reason) {
        Contexts.on(database).run(context -> {
            assertThatThrownBy(() -> context.getBean(DataSource.class).getConnection())
                    .isInstanceOf(SQLException.class);
            Reports.eventually(context.getBean(PoolGuard.class), 10, report -> {
                Finding finding = Reports.finding(report, "database-unreachable");
                assertThat(finding.summary()).contains(reason);
                assertThat(finding.summary() + finding.fix()).doesNotContain("network", "DNS");
            });
        });
    }

    @Test
    void pgBouncersRefusalsAreToldAsWhatTheyAre() throws Exception {
        try (PgBouncer pooler = new PgBouncer(Postgres.shared().newDatabase())) {
            Database database = pooler.database;
            assertRefusedBecause(
                    database.at(database.url().replace("/" + database.user(), "/absent")),
                    "the database does not exist");
            assertRefusedBecause(database.with("options=-cwork_mem%3D1MB"), "does not recognise");
        }
    }

    @Test
    void aLockedOrBlockedAccountIsToldAsSuch() {
        Database locked = mySql.newDatabase("mariadb");
        locked.admin().execute("alter user " + locked.user() + " account lock");
        assertRefusedBecause(locked, "the account is locked");
        Database blocked = mySql.newDatabase("mysql");
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(new Database(blocked.url(), blocked.user(), "wrong", null)::connect)
                    .isInstanceOf(SQLException.class);
        }
        assertRefusedBecause(blocked, "the account is locked");
    }

    @ParameterizedTest
    @CsvSource({"select 1, true", "SET SESSION WAIT_TIMEOUT = 28800, false"})
    void aTimeoutThatThePoolRaisesForItselfIsNotWarnedOf(String initSql, boolean warned) {
        Report report = Contexts.until(
                Contexts.on(mySql.newDatabase("mariadb"))
                        .withPropertyValues("spring.datasource.hikari.connection-init-sql=" + initSql),
                latest -> assertThat(latest.budgets().get(0).usable()).isPositive());
        assertThat(Reports.alarms(report).contains("connection-lifetime")).isEqualTo(warned);
    }
}
