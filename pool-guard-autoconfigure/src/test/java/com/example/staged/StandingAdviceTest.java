package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Crowd;
import com.example.support.Database;
import com.example.support.Http;
import com.example.support.PgBouncer;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;

/** Pastes the fixes of findings that are no incident into a real pool or server. */
@Execution(ExecutionMode.CONCURRENT)
class StandingAdviceTest {

    private static final String IDLE_TRANSACTIONS = "show idle_in_transaction_session_timeout";

    private final Database database = Postgres.shared().newDatabase();

    private static Finding advice(ApplicationContextRunner runner, String id) {
        return Reports.finding(Contexts.until(runner, report -> Reports.finding(report, id)), id);
    }

    private static Finding advice(Scene scene, String id) {
        return Reports.finding(Reports.eventually(scene.guard, 10, report -> Reports.finding(report, id)), id);
    }

    @Test
    void theTransactionTimeoutIsSetForTheApplicationsRoleAndNotTheAdministrators() {
        String role = database.user() + " \"Prod\"-1";
        database.admin()
                .execute("create role \"" + role.replace("\"", "\"\"") + "\" login password '" + database.password()
                        + "'");
        Database odd = new Database(database.url(), role, database.password(), database.admin());
        database.admin()
                .execute(advice(Contexts.on(odd), "no-idle-transaction-timeout").fix());
        assertThat(Stream.of(odd.jdbc(), database.admin(), database.jdbc())
                        .map(jdbc -> jdbc.queryForObject(IDLE_TRANSACTIONS, String.class)))
                .containsExactly("5min", "0", "0");
    }

    @Test
    void withTheShortTimeoutOneSilentConnectionFailsNoBorrow() throws Exception {
        Finding finding;
        try (Scene scene = Scene.patient(database, 3)) {
            finding = advice(scene, "long-connection-timeout");
        }
        try (Relay relay = new Relay(database.port())) {
            Contexts.on(database.onPort(relay.port()))
                    .withPropertyValues(Reports.pasted(finding))
                    .withPropertyValues("spring.datasource.hikari.minimum-idle=1")
                    .run(context -> {
                        HikariDataSource pool = context.getBean(HikariDataSource.class);
                        pool.getConnection().close();
                        relay.forgetAll();
                        // Hikari checks only connections that have been idle for half a second.
                        Thread.sleep(600);
                        assertThat(new JdbcTemplate(pool).queryForObject("select 1", Integer.class))
                                .isOne();
                        assertThat(pool.getConnectionTimeout()).isEqualTo(3000);
                    });
        }
    }

    @Test
    void onItsOwnPortTheActuatorAnswersWhileEveryRequestThreadWaits() throws Exception {
        String fewThreads = "server.tomcat.threads.max=10";
        String[] fix;
        try (Scene scene = Scene.patient(database, 2, fewThreads)) {
            fix = Reports.pasted(advice(scene, "workers-exceed-pool"));
        }
        assertThat(fix).containsExactly("management.server.port=8081");
        // Any free port stands in for the one printed, which this machine may be using.
        try (Scene scene = Scene.patient(
                database,
                2,
                fewThreads,
                fix[0].replace("8081", "0"),
                "management.endpoints.web.exposure.include=poolguard")) {
            scene.requests("recount", 20);
            await().until(() -> scene.report().waiting() >= 8);
            int port = scene.bean(Environment.class).getRequiredProperty("local.management.port", Integer.class);
            assertThat(new Http(port).get("/actuator/poolguard").body()).contains("\"actuatorSharesThem\":false");
        }
    }

    @Test
    void aPoolThatIsCutAsAdvisedLetsEveryReplicaOfARolloutConnect() throws Exception {
        database.admin().execute("alter role " + database.user() + " connection limit 13");
        ApplicationContextRunner runner = Contexts.on(database).withPropertyValues("poolguard.budget.replicas=2");
        runner.withPropertyValues(Reports.pasted(advice(runner, "budget-exceeded")))
                .run(context -> {
                    int size = context.getBean(HikariDataSource.class).getMaximumPoolSize();
                    Reports.eventually(
                            context.getBean(PoolGuard.class),
                            10,
                            report -> assertThat(Reports.budget(report, Budget.Scope.ROLE)
                                            .status())
                                    .isEqualTo(Budget.Status.FITS));
                    try (Crowd rollout = new Crowd(database, 3 * size)) {
                        assertThat(rollout.size() + 3)
                                .as("one more for each replica")
                                .isGreaterThan(13);
                    }
                });
    }

    @Test
    void theReplicaCountThatIsPrintedEndsTheWarning() throws Exception {
        try (Crowd replicas = new Crowd(database.with("ApplicationName=shop@poolguard-1"), 1)) {
            ApplicationContextRunner runner = Contexts.on(database)
                    .withPropertyValues(
                            "spring.application.name=shop",
                            "poolguard.tag-connections=true",
                            "poolguard.budget.replicas=1",
                            "poolguard.budget.surge=0");
            Report report = Contexts.until(
                    runner.withPropertyValues(Reports.pasted(advice(runner, "replicas-above-configured"))),
                    latest -> assertThat(latest.budgets())
                            .extracting(Budget::replicas, Budget::status)
                            .containsExactly(tuple(replicas.size() + 1, Budget.Status.FITS)));
            assertThat(Reports.alarms(report)).isEmpty();
        }
    }

    @Test
    void transactionModeIsAdvisedWithWhatPreparedStatementsNeed() throws Exception {
        Matcher setting = Pattern.compile("prepareThreshold=\\d+")
                .matcher(advice(
                                Contexts.on(database).withPropertyValues("poolguard.budget.replicas=100"),
                                "budget-exceeded")
                        .fix());
        assertThat(setting.find()).isTrue();
        try (PgBouncer pooler = new PgBouncer(database, "pool_mode = transaction", "default_pool_size = 1")) {
            Database advised = database.onPort(pooler.database.port()).with(setting.group());
            for (int client = 0; client < 2; client++) {
                try (HikariDataSource pool = advised.pool(1)) {
                    assertThat(IntStream.range(0, 10)
                                    .map(i -> new JdbcTemplate(pool).queryForObject("select ?", Integer.class, i))
                                    .sum())
                            .isEqualTo(45);
                }
            }
        }
    }

    @Test
    @Tag("outages")
    void theKeepaliveThatIsPrintedOutlastsTheServersTimeout() throws IOException {
        database.admin().execute("alter role " + database.user() + " set idle_session_timeout = '33s'");
        ApplicationContextRunner runner =
                Contexts.on(database).withPropertyValues("spring.datasource.hikari.maximum-pool-size=1");
        runner.withPropertyValues(Reports.pasted(advice(runner, "connection-lifetime")))
                .run(context -> {
                    JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                    int session = jdbc.queryForObject("select pg_backend_pid()", Integer.class);
                    Thread.sleep(35_000);
                    assertThat(jdbc.queryForObject("select pg_backend_pid()", Integer.class))
                            .isEqualTo(session);
                });
    }
}
