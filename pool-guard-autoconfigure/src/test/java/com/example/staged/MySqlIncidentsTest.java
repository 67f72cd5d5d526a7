package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.MySql;
import com.example.support.Reports;
import com.example.support.Source;
import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stages all nine causes on MariaDB or MySQL with an ordinary account, with each driver in turn. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("outages")
class MySqlIncidentsTest {

    @AutoClose
    private static MySql server;

    @BeforeAll
    static void start() throws Exception {
        server = new MySql();
    }

    private static Scene scene(Database database, int poolSize) {
        // Hibernate's own detection needs a driver and server that match.
        return new Scene(
                database,
                poolSize,
                "spring.jpa.database-platform=org.hibernate.dialect.MySQLDialect",
                "spring.jpa.properties.hibernate.boot.allow_jdbc_metadata_access=false");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            mysql,   5, reportByJooq, 15,  slow-database,      Orders.reportByJooq
            mariadb, 5, restock,      20,  lock-contention,    Orders.restock
            mysql,   5, pay,          15,  work-while-holding, Orders.pay
            mariadb, 5, render,       15,  open-in-view-hold,  Orders.render
            mysql,   8, export,       1,   connection-leak,    Orders.export
            mariadb, 5, refund,       60,  nested-acquisition, Audit.record
            mysql,   2, search,       120, pool-too-small,     Orders.search
            """)
    void aCauseInTheApplication(String driver, int poolSize, String method, double rate, String cause, String culprit) {
        try (Scene scene = scene(server.newDatabase(driver), poolSize)) {
            scene.requests(method, rate);
            Finding finding = scene.expect(cause, culprit);
            assertThat(finding.summary().contains("server-wide")).isEqualTo(cause.equals("lock-contention"));
        }
    }

    @Test
    void withPrivilegesTheBlockerIsNamed() {
        Database database = server.newDatabase("mysql");
        database.admin().execute("grant process on *.* to " + database.user());
        database.admin().execute("grant select on performance_schema.* to " + database.user());
        try (Scene scene = scene(database, 8)) {
            scene.requests("recount", 0.01);
            Reports.eventually(
                    scene.guard,
                    10,
                    report -> assertThat(report.pools().get("dataSource").oldestHoldSeconds())
                            .isGreaterThan(1));
            scene.requests("reserve", 10);
            assertThat(scene.expect("lock-contention", "Orders.reserve").evidence())
                    .containsEntry("blockerSite", Source.line(Orders.class, "recount", "sleep"))
                    .doesNotContainKey("source");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "select 1 from item, alter table item add note text, KILL QUERY",
        "update item set stock = 1 where id = 1, , KILL"
    })
    void theStatementThatIsPrintedEndsALockWait(String blocking, String queued, String ending) throws SQLException {
        Database database = server.newDatabase("mariadb");
        database.admin().execute("grant process on *.* to " + database.user());
        database.admin().execute("grant select on performance_schema.* to " + database.user());
        try (Scene scene = scene(database, 5);
                Connection blocker = database.connect()) {
            blocker.setAutoCommit(false);
            blocker.createStatement().execute(blocking);
            if (queued != null) {
                scene.tasks(0.01, () -> database.jdbc().execute(queued));
            }
            scene.requests("reserve", 10);
            Report report = Reports.eventually(
                    scene.guard,
                    15,
                    latest -> assertThat(
                                    Reports.finding(latest, "lock-contention").fix())
                            .containsPattern("\n" + ending + " \\d+;$"));
            database.admin().execute(Reports.finding(report, "lock-contention").fix());
            scene.expectRecovery("lock-contention", 30);
            assertThat(blocker.isValid(1)).as("the open transaction lives").isEqualTo(queued != null);
        }
    }

    @Test
    void pgBouncerIsNotAdvised() {
        Contexts.until(
                Contexts.on(server.newDatabase("mysql")).withPropertyValues("poolguard.budget.replicas=100"),
                report -> assertThat(Reports.finding(report, "budget-exceeded").fix())
                        .contains("cut the pool")
                        .doesNotContain("PgBouncer"));
    }

    @ParameterizedTest
    @CsvSource({
        "mariadb, with max_user_connections 2, server-connections-exhausted",
        "mysql, identified by 'another', database-unreachable"
    })
    void aCauseOnTheServer(String driver, String change, String cause) {
        try (Scene scene = scene(server.newDatabase(driver), 5)) {
            scene.database.admin().execute("alter user " + scene.database.user() + " " + change);
            scene.pool.getHikariPoolMXBean().softEvictConnections();
            scene.expect(cause, null);
        }
    }
}
