package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Crowd;
import com.example.support.Database;
import com.example.support.InstalledPostgres;
import com.example.support.Load;
import com.example.support.MySql;
import com.example.support.PgBouncer;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.Report;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that this application does not have to itself. */
@Execution(ExecutionMode.CONCURRENT)
class CrowdedServerTest {

    private static final String FOUR_REPLICAS = "poolguard.budget.replicas=4";

    @Test
    void anotherServiceHoldsMostOfTheServer() throws Exception {
        try (Postgres server = Postgres.start(Map.of());
                Crowd crowd = new Crowd(server.newDatabase(), 80)) {
            Database database = server.newDatabase();
            Report report = Contexts.until(
                    Contexts.over(database.pool(10))
                            .withPropertyValues(FOUR_REPLICAS, "poolguard.budget.on-exceeded=fail"),
                    latest -> assertThat(latest.budgets())
                            .extracting(
                                    Budget::status, Budget::undeclaredClients, Budget::required, Budget::maxReplicas)
                            .containsExactly(tuple(Budget.Status.EXCEEDED, (long) crowd.size(), 120L, 0)));
            assertThat(report.summary()).contains("+ 80 of undeclared clients = 120", "cut the pool to 3");
            Contexts.until(
                    Contexts.on(database)
                            .withPropertyValues(FOUR_REPLICAS, "poolguard.budget.other-clients.mail.pool-size=80"),
                    latest -> assertThat(latest.budgets())
                            .extracting(Budget::status, Budget::undeclaredClients, Budget::required)
                            .containsExactly(tuple(Budget.Status.EXCEEDED, 0L, 120L)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"select 1", "set application_name = 'shop'", "call rename()"})
    void aSecondReplicaIsNoStrangerHoweverThePoolNamesItsSessions(String initSql) {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " connection limit 30");
        database.jdbc().execute("create procedure rename() language sql as $$ set application_name = 'shop' $$");
        try (HikariDataSource pool = database.pool(5);
                HikariDataSource replica = database.pool(5)) {
            Stream.of(pool, replica).forEach(each -> each.setConnectionInitSql(initSql));
            Database.filled(replica);
            Contexts.until(
                    Contexts.over(pool).withPropertyValues(FOUR_REPLICAS),
                    report -> assertThat(Reports.budget(report, Budget.Scope.ROLE))
                            .extracting(
                                    Budget::status,
                                    Budget::required,
                                    budget -> List.copyOf(budget.connected().values()))
                            .containsExactly(Budget.Status.FITS, 20L, List.of(10)));
        }
    }

    @Test
    void onMySqlOtherAccountsAreCountedButNotOurOwnSecondOne() throws Exception {
        try (MySql server = new MySql();
                Crowd crowd = new Crowd(server.newDatabase("mariadb"), 20)) {
            Contexts.until(
                    Contexts.over(server.newDatabase("mariadb").pool(6))
                            .withBean(
                                    "reads",
                                    HikariDataSource.class,
                                    () -> Database.filled(
                                            server.newDatabase("mysql").pool(5)))
                            .withPropertyValues(FOUR_REPLICAS),
                    report -> assertThat(report.budgets())
                            .extracting(Budget::perReplica, Budget::undeclaredClients)
                            .containsExactly(tuple(11, (long) crowd.size())));
        }
    }

    @Test
    void behindPgBouncerItsOtherClientsCountAgainstItAndItsOwnSessionsAgainstNobody() throws Exception {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " connection limit 40");
        try (PgBouncer pooler = new PgBouncer(
                        database, "pool_mode = transaction", "max_client_conn = 60", "min_pool_size = 8");
                Crowd pooled = new Crowd(pooler.database.with("ApplicationName=worker&assumeMinServerVersion=10"), 30);
                Crowd direct = new Crowd(database, 6)) {
            await().atMost(Duration.ofSeconds(20))
                    .until(() -> database.admin()
                                    .queryForObject(
                                            "select count(*) from pg_stat_activity where usename = ?",
                                            Integer.class,
                                            database.user())
                            == 14);
            Contexts.until(
                    Contexts.over(pooler.database.pool(10))
                            .withPropertyValues(FOUR_REPLICAS)
                            .withPropertyValues(PgBouncer.CONSOLE),
                    report -> assertThat(report.budgets())
                            .extracting(Budget::scope, Budget::status, Budget::undeclaredClients)
                            .contains(
                                    tuple(Budget.Scope.POOLER, Budget.Status.EXCEEDED, (long) pooled.size()),
                                    tuple(Budget.Scope.ROLE, Budget.Status.FITS, (long) direct.size())));
        }
    }

    @Test
    void aRoleLimitEqualToThePoolsSizeLeavesNoRoom() {
        Database database = Postgres.shared().newDatabase();
        database.admin().execute("alter role " + database.user() + " connection limit 3");
        Report report = Contexts.until(
                Contexts.over(database.pool(3))
                        .withPropertyValues("poolguard.budget.replicas=1", "poolguard.budget.on-exceeded=fail"),
                latest -> assertThat(Reports.budget(latest, Budget.Scope.ROLE).status())
                        .isEqualTo(Budget.Status.EXCEEDED_DURING_ROLLOUT));
        assertThat(Reports.finding(report, "budget-exceeded-during-rollout").summary())
                .contains("no room", "role '" + database.user() + "'");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherRolesParallelQueryIsOneClient(boolean olderServer) throws Exception {
        try (Postgres server = olderServer ? InstalledPostgres.start() : Postgres.start(Map.of())) {
            Database other = server.newDatabase();
            other.jdbc().execute("""
                    create table big with (parallel_workers = 2) as select generate_series(1, 5000) id;
                    create function slow(int) returns boolean parallel safe cost 100000 language plpgsql
                    as 'begin perform pg_sleep(60); return true; end'""");
            try (Load query = new Load(
                    0.01,
                    () -> other.with("ApplicationName=report")
                            .jdbc()
                            .execute("select count(*) from big where slow(id)"))) {
                await().until(() -> server.admin()
                                .queryForObject(
                                        "select count(*) from pg_stat_activity where application_name = 'report'",
                                        Integer.class)
                        == 3);
                Contexts.until(
                        Contexts.on(server.newDatabase()),
                        report ->
                                assertThat(report.budgets().get(0).connected()).containsEntry("report", 1));
                assertThat(query.failures()).isEmpty();
            }
        }
    }
}
