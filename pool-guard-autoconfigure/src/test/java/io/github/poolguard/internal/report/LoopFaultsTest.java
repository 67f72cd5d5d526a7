package io.github.poolguard.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.MySql;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.internal.budget.BudgetedPool;
import io.github.poolguard.internal.budget.Budgets;
import io.github.poolguard.internal.budget.UndeclaredClients;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.BudgetFindings;
import io.github.poolguard.internal.probe.ServerView;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.jdbc.core.JdbcTemplate;

/** Breaks the clocks and threads under the background loop. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("outages")
class LoopFaultsTest {

    @AutoClose
    private final Rig rig = new Rig();

    private DataSource calmPool(Database database) {
        HikariDataSource bare = database.pool(1);
        bare.setConnectionTimeout(250);
        DataSource pool = rig.watch(Database.filled(bare));
        rig.start();
        IntStream.range(0, 30).forEach(i -> new JdbcTemplate(pool).execute("select 1"));
        return pool;
    }

    private Report awaitRisk(Risk risk) {
        return Reports.eventually(
                rig.guard, 20, report -> assertThat(report.risk()).isEqualTo(risk));
    }

    private void exhaust(DataSource pool) throws SQLException {
        try (Connection held = pool.getConnection()) {
            assertThat(catchThrowable(pool::getConnection)).isInstanceOf(SQLTransientConnectionException.class);
            awaitRisk(Risk.EXHAUSTED);
            assertThat(held.isClosed()).isFalse();
        }
    }

    /** Every stage reads a clock, so failing once at each place that does is a fault at every stage. */
    @Test
    void aFaultAtEveryPlaceThatReadsAClockIsSurvivedAndTold() throws SQLException {
        Set<String> places = ConcurrentHashMap.newKeySet();
        List<String> told = new CopyOnWriteArrayList<>();
        rig.runner.observe(report -> report.findings().stream()
                .filter(finding -> finding.id().equals("guard-fault"))
                .forEach(finding -> told.add(finding.summary())));
        rig.onClockRead = () -> {
            StackTraceElement[] stack = new Throwable().getStackTrace();
            if (Thread.currentThread().getName().startsWith("poolguard")
                    && places.add(Arrays.toString(stack).replaceAll("\\$\\$Lambda[^.]*|, java[^,]*", ""))) {
                throw new OutOfMemoryError("injected");
            }
        };
        DataSource pool = calmPool(Postgres.shared().newDatabase());
        Reports.eventually(rig.guard, 60, report -> {
            new JdbcTemplate(pool).execute("select 1");
            assertThat(report.risk()).isEqualTo(Risk.LOW);
            assertThat(report.budgets().get(0).status()).isEqualTo(Budget.Status.FITS);
            assertThat(Reports.alarms(report)).isEmpty();
        });
        exhaust(pool);
        assertThat(String.join(" ", places))
                .contains(
                        "Sampler.round",
                        "IsolatedPool.tick",
                        "Reporter.report",
                        "Searches.start",
                        "Reporter.lambda$probe",
                        "ProbeAttempt.");
        assertThat(String.join(" ", told))
                .contains("complete a round of sampling", "take a sample for pool", "take a reading for");
    }

    @Test
    void aFaultThatLastsMakesTheReportStale() {
        calmPool(Contexts.h2());
        awaitRisk(Risk.LOW);
        rig.onClockRead = () -> {
            if (Thread.currentThread().getName().startsWith("poolguard")) {
                throw new NoClassDefFoundError();
            }
        };
        Report stale = awaitRisk(Risk.UNKNOWN);
        assertThat(Reports.eventually(
                                rig.guard,
                                20,
                                report -> assertThat(report.staleSeconds()).isPositive())
                        .findings()
                        .get(0)
                        .evidence())
                .containsEntry("exception", "java.lang.NoClassDefFoundError");
        assertThat(stale.summary()).doesNotContain("No pool is short");
        rig.onClockRead = () -> {};
        assertThat(awaitRisk(Risk.LOW).staleSeconds()).isNull();
    }

    private static void refuseThread() {
        throw new OutOfMemoryError("unable to create native thread");
    }

    @Test
    void withNoThreadAtStartUpTheApplicationWorksAndSamplingBeginsLater() throws SQLException {
        rig.onThreadStart = LoopFaultsTest::refuseThread;
        DataSource pool = calmPool(Contexts.h2());
        Reports.eventually(
                rig.guard,
                20,
                report -> assertThat(Reports.finding(report, "guard-fault").evidence())
                        .containsEntry("exception", "java.lang.OutOfMemoryError"));
        rig.onThreadStart = () -> {};
        exhaust(pool);
    }

    @Test
    void withNoFurtherThreadTheReportGoesOnAndEventsAndReadingsCatchUp() throws SQLException {
        rig.onThreadStart = () -> rig.onThreadStart = LoopFaultsTest::refuseThread;
        exhaust(calmPool(Postgres.shared().newDatabase()));
        Reports.eventually(
                rig.guard,
                10,
                report -> assertThat(Reports.finding(report, "guard-fault").summary())
                        .contains("start reading the servers"));
        assertThat(rig.events).isEmpty();
        rig.onThreadStart = () -> {};
        Reports.eventually(rig.guard, 20, report -> {
            assertThat(report.budgets().get(0).status()).isEqualTo(Budget.Status.FITS);
            assertThat(rig.events).extracting(RiskChangedEvent::current).contains(Risk.EXHAUSTED);
        });
    }

    @Test
    void anIncidentEndsAndHistoryStaysInOrderWhenTheWallClockIsSetBack() throws SQLException {
        exhaust(calmPool(Contexts.h2()));
        rig.wallShift = Duration.ofHours(-1);
        Incident incident = Reports.eventually(
                        rig.guard,
                        30,
                        report -> assertThat(report.incidents().get(0).ended()).isNotNull())
                .incidents()
                .get(0);
        assertThat(Duration.between(Instant.parse(incident.started()), Instant.parse(incident.ended())))
                .isBetween(Duration.ZERO, Duration.ofMinutes(1));
        assertThat(rig.guard.pool("pool").orElseThrow().history())
                .extracting(PoolDetail.Point::epochMillis)
                .isSorted();
    }

    @Test
    void aCalmProbeRisksNoLoginWhereTheFailuresOfAFewReplicasWouldLockTheAccount() throws Exception {
        try (MySql server = new MySql("--max-password-errors=3")) {
            Database database = server.newDatabase("mariadb");
            DataSource pool = calmPool(database);
            Reports.eventually(
                    rig.guard,
                    20,
                    report -> assertThat(report.budgets().get(0).usable()).isPositive());
            database.admin().execute("alter user " + database.user() + " identified by 'rotated'");
            rig.steadyShift = Duration.ofMinutes(1);
            await().during(Duration.ofSeconds(3)).until(() -> {
                new JdbcTemplate(pool).execute("select 1");
                return database.admin()
                        .queryForMap("show global status like 'Access_denied_errors'")
                        .get("Value")
                        .equals("0");
            });
            HikariDataSource hikari = (HikariDataSource) pool;
            hikari.setPassword("rotated");
            hikari.setMaximumPoolSize(2);
            hikari.setMinimumIdle(2);
            hikari.getHikariPoolMXBean().softEvictConnections();
            await().untilAsserted(() -> assertThat(
                            rig.guard.pool("pool").orElseThrow().database().ageSeconds())
                    .isLessThan(30));
        }
    }

    @Test
    void aServerWhoseBudgetThrowsIsUnknownAndTheOthersAreJudged() {
        // No reading gives these limits.
        List<BudgetedPool> members = Stream.of("broken", "sound")
                .map(name -> new BudgetedPool(
                        name,
                        new Address(DatabaseKind.POSTGRESQL, name + ":5432"),
                        null,
                        10,
                        1,
                        false,
                        new ServerView(
                                true,
                                List.of(new ServerReading(
                                        name,
                                        "18",
                                        "app",
                                        "app",
                                        "app",
                                        ServerReading.Route.DIRECT,
                                        name.equals("broken")
                                                ? null
                                                : List.of(new ServerReading.Limit(Budget.Scope.SERVER, null, 100, 3)),
                                        0,
                                        List.of(),
                                        0,
                                        false,
                                        false,
                                        null,
                                        List.of(),
                                        Map.of(),
                                        List.of())),
                                1,
                                null,
                                null,
                                null,
                                null,
                                1),
                        null,
                        false))
                .toList();
        Budgets budgets = Budgets.of(members, rig.settings.fleets(), new UndeclaredClients(), 1);
        assertThat(budgets.all())
                .extracting(Budget::server, Budget::status)
                .containsExactly(tuple("broken:5432", Budget.Status.UNKNOWN), tuple("sound:5432", Budget.Status.FITS));
        assertThat(BudgetFindings.of(budgets, fault -> {}))
                .extracting(Finding::id, Finding::server)
                .containsExactly(tuple("guard-fault", "broken:5432"));
    }
}
