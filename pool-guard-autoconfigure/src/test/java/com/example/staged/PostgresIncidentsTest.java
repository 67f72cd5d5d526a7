package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.example.support.Source;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.RiskChangedEvent;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stages each cause in at least two forms, on a real server. */
@Execution(ExecutionMode.CONCURRENT)
class PostgresIncidentsTest {

    private static Scene scene(int poolSize, String... properties) {
        return new Scene(Postgres.shared().newDatabase(), poolSize, properties);
    }

    @Test
    void aStatementThatBecameSlow() {
        try (Scene scene = scene(5)) {
            scene.requests("search", 60);
            scene.settle();
            scene.orders.degradeSearch();
            assertThat(scene.expect("slow-database", "Orders.search").evidence())
                    .containsEntry("statement", "select pg_sleep(?)")
                    .containsKeys("calmDatabaseMillisPerBorrow");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"reportByMyBatis", "reportByJooq"})
    void aStatementThatIsSlowFromTheFirstSecond(String method) throws Exception {
        try (Scene scene = scene(5)) {
            scene.database.admin().execute("create extension pg_stat_statements");
            scene.request(method);
            scene.requests(method, 15);
            assertThat(scene.expect("slow-database", "Orders." + method)
                            .evidence()
                            .get("pgStatStatements")
                            .toString())
                    .contains("pg_sleep(?)");
        }
    }

    @Test
    void aStatementForEachRow() {
        try (Scene scene = scene(5)) {
            scene.requests("listEachItem", 20);
            assertThat(scene.expect("slow-database", "Orders.listEachItem").evidence())
                    .containsEntry("kind", "more statements per borrow");
        }
    }

    @Test
    void aHotRow() {
        try (Scene scene = scene(5)) {
            scene.requests("restock", 20);
            assertThat(scene.expect("lock-contention", "Orders.restock").culprit())
                    .isEqualTo(Source.line(Orders.class, "restock", "items.restock()"));
        }
    }

    @Test
    void aRowLockedByOurOwnSlowTransaction() {
        try (Scene scene = scene(8)) {
            scene.requests("recount", 0.01);
            await().until(() -> scene.database
                            .admin()
                            .queryForObject(
                                    "select count(*) from pg_stat_activity where datname = current_database() and backend_xid is not null",
                                    Integer.class)
                    > 0);
            scene.requests("reserve", 10);
            assertThat(scene.expect("lock-contention", "Orders.reserve").evidence())
                    .containsEntry("blockerSite", Source.line(Orders.class, "recount", "sleep"))
                    .containsEntry("blockerState", "idle in transaction");
        }
    }

    @Test
    void aRowLockedByAnotherRole() throws SQLException {
        try (Scene scene = scene(5);
                Connection admin = scene.database.admin().getDataSource().getConnection()) {
            admin.setClientInfo("ApplicationName", "migration");
            admin.setAutoCommit(false);
            admin.createStatement().execute("update item set stock = 0 where id = 1");
            scene.requests("reserve", 10);
            assertThat(scene.expect("lock-contention", "Orders.reserve").evidence())
                    .containsEntry("blockerApplication", "migration")
                    .doesNotContainKey("blockerSite");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "pay, Orders.pay, HTTP",
        "payInBackground, Orders.payInBackground, another thread",
        "notifyAfterCommit, Orders$1.afterCommit, lock or a signal"
    })
    void workWhileHolding(String method, String culprit, String doing) {
        try (Scene scene = scene(5)) {
            scene.requests(method, 15);
            assertThat(scene.expect("work-while-holding", culprit)
                            .evidence()
                            .get("doing")
                            .toString())
                    .contains(doing);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"render", "renderLater"})
    void openInView(String method) {
        try (Scene scene = scene(5)) {
            scene.requests(method, 15);
            assertThat(scene.expect("open-in-view-hold", "Orders." + method).evidence())
                    .containsEntry("repositoryMethod", "Items.findById")
                    .containsKey("connectionsFreedByTurningItOff");
        }
    }

    @Test
    void aStreamThatIsNeverClosed() {
        try (Scene scene = scene(10)) {
            scene.requests("export", 1);
            Finding leak = scene.expect("connection-leak", "Orders.export");
            assertThat(leak.evidence()).containsEntry("statement", "select id from item where stock <> ?");
            assertThat((Double) leak.evidence().get("secondsUntilEmpty")).isPositive();
        }
    }

    @Test
    void oneLeakInAThousandOnPooledThreads() {
        try (Scene scene = scene(20)) {
            scene.tasks(2000, scene.orders::exportRarely);
            Report report = Reports.eventually(
                    scene.guard,
                    10,
                    latest -> assertThat(
                                    Reports.finding(latest, "connection-leak").culprit())
                            .startsWith("com.example.staged.Orders.exportRarely("));
            assertThat(report.pools().get("dataSource").leaked()).isLessThan(20);
        }
    }

    @Test
    void requiresNewInsideATransaction() {
        try (Scene scene = scene(5)) {
            scene.requests("refund", 60);
            assertThat(scene.expect("nested-acquisition", "Audit.record").evidence())
                    .hasEntrySatisfying(
                            "outerBorrow", site -> assertThat(site.toString()).contains("Orders.refund(Orders.java:"))
                    .containsEntry("deadlockFreeSize", 201L);
        }
    }

    @Test
    void aSecondConnectionInATask() {
        try (Scene scene = scene(5)) {
            scene.tasks(60, scene.orders::copy);
            assertThat(scene.expect("nested-acquisition", "Orders.browse")
                            .evidence()
                            .get("outerBorrow")
                            .toString())
                    .contains("Orders.copy(");
        }
    }

    @Test
    void moreOfTheSameTrafficThenRecovery() {
        try (Scene scene = scene(2)) {
            scene.requests("search", 20);
            scene.settle();
            try (Load rush = scene.requests("search", 100)) {
                assertThat(scene.expect("pool-too-small", "Orders.search").fix())
                        .contains("\nspring.datasource.hikari.maximum-pool-size=");
                assertThat(rush.completed()).isPositive();
            }
            Reports.eventually(scene.guard, 30, report -> {
                assertThat(report.risk()).isEqualTo(Risk.LOW);
                assertThat(report.incidents().get(0).ended()).isNotNull();
                assertThat(report.incidents().get(0).cause()).isEqualTo("pool-too-small");
                assertThat(scene.events).extracting(RiskChangedEvent::current).containsSubsequence(Risk.HIGH, Risk.LOW);
            });
        }
    }

    @Test
    void tooSmallFromTheFirstSecond() throws Exception {
        try (Scene scene = scene(2, "spring.jpa.open-in-view=false")) {
            scene.tasks(70, scene.orders::searchByRepository);
            scene.expect("pool-too-small", "Orders.searchByRepository");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROLE", "DATABASE"})
    void theServerRefusesMoreBeforeAnyRequestFails(String scope) {
        try (Scene scene = scene(5)) {
            scene.database.admin().execute("alter " + scope + " " + scene.database.user() + " connection limit 2");
            scene.pool.getHikariPoolMXBean().softEvictConnections();
            assertThat(scene.expect("server-connections-exhausted", null).evidence())
                    .containsEntry("limit", scope);
            assertThat(scene.guard.report().pools().get("dataSource").timeouts())
                    .isZero();
        }
    }

    @Test
    void thePasswordWasChanged() {
        try (Scene scene = scene(5)) {
            scene.database.admin().execute("alter role " + scene.database.user() + " password 'another'");
            scene.pool.getHikariPoolMXBean().softEvictConnections();
            assertThat(scene.expect("database-unreachable", null).summary()).contains("credentials");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SILENT", "REFUSING"})
    void theNetworkFails(Relay.Mode mode) throws IOException {
        Database database = Postgres.shared().newDatabase();
        try (Relay relay = new Relay(database.port());
                Scene scene = new Scene(database.onPort(relay.port()), 5)) {
            relay.mode(mode);
            if (mode == Relay.Mode.REFUSING) {
                relay.cutAll();
            }
            scene.expect("database-unreachable", null);
        }
    }

    @Test
    void twoCausesAreRankedByTheirConnections() {
        try (Scene scene = scene(10)) {
            scene.requests("render", 18);
            scene.requests("pay", 8);
            Reports.eventually(
                    scene.guard,
                    10,
                    report -> assertThat(Reports.alarms(report)).startsWith("open-in-view-hold", "work-while-holding"));
        }
    }

    @Test
    void harmlessHabitsStayQuiet() throws Exception {
        try (Scene scene = scene(12, "spring.jpa.open-in-view=false");
                HikariDataSource other = scene.database.pool(2)) {
            scene.request("becomeLeader");
            scene.request("listen");
            scene.request("breakConnection");
            scene.requests("streamEverything", 0.01);
            scene.requests("handOver", 3);
            scene.requests("refundQuickly", 3);
            HikariDataSource second = scene.guard.watch("second", other);
            scene.tasks(5, () -> {
                try (Connection held = second.getConnection()) {
                    scene.orders.browse();
                    held.createStatement().execute("select 1");
                }
            });
            scene.tasks(0.3, scene.pool.getHikariPoolMXBean()::softEvictConnections);
            Set<String> alarms = new HashSet<>();
            Report last = Reports.eventually(scene.guard, 30, report -> {
                alarms.addAll(Reports.alarms(report));
                assertThat(report.pools().get("dataSource").littlesLaw().windowSeconds())
                        .isGreaterThan(12);
            });
            assertThat(alarms).isEmpty();
            assertThat(scene.events).extracting(RiskChangedEvent::current).containsOnly(Risk.LOW);
            assertThat(last.pools().get("dataSource").heldOnPurpose()).isEqualTo(2);
            assertThat(last.findings())
                    .filteredOn(finding -> finding.id().equals("nested-acquisition"))
                    .singleElement()
                    .satisfies(nesting -> assertThat(nesting.evidence()).containsEntry("deadlockAtConcurrency", 10));
        }
    }
}
