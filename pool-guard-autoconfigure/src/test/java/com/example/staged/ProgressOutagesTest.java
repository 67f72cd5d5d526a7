package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.example.support.Source;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.function.ThrowingConsumer;

/** Connections do not come back. Each fix is applied as printed. */
@Tag("outages")
@Execution(ExecutionMode.CONCURRENT)
class ProgressOutagesTest {
    private final Database database = Postgres.shared().newDatabase();

    /** Stages a mistake, and then deploys the code that follows the advice. */
    private Finding stageAndMend(String mistake, String cause, String culprit, String mended) {
        Finding finding;
        try (Scene scene = Scene.patient(database, 5)) {
            scene.billing(mistake, 60);
            finding = scene.expect(cause, culprit);
        }
        try (Scene scene = Scene.patient(database, 5)) {
            scene.expectToCarry(scene.billing(mended, 20));
        }
        return finding;
    }

    @Test
    void transactionsJoinATaskThatNeedsAConnection() {
        Finding finding = stageAndMend("settle", "cross-thread-deadlock", "Billing.settle", "settleAfterTheTask");
        assertThat(finding.culprit()).isEqualTo(Source.line(Billing.class, "settle", "join()"));
        assertThat(finding.summary()).contains(Source.line(Ledger.class, "balance", "jdbc."));
        assertThat(finding.work()).isEqualTo("GET /billing/{method}");
    }

    @Test
    void transactionsWaitForALockWhoseOwnerNeedsAConnection() {
        try (Scene scene = Scene.patient(database, 5)) {
            scene.billing("convert", 30);
            scene.settle();
            scene.tasks(0.01, scene.bean(Billing.class)::refreshRates);
            Finding finding = scene.expect("cross-thread-deadlock", "Billing.convert");
            assertThat(finding.summary())
                    .contains(Source.line(Billing.class, "refreshRates", "select 3"), "take the lock first");
        }
        try (Scene scene = Scene.patient(database, 5)) {
            Load converting = scene.billing("convertLockFirst", 30);
            scene.tasks(0.5, scene.bean(Billing.class)::refreshRates);
            scene.expectToCarry(converting);
        }
    }

    @Test
    void anAfterCommitListenerStartsATransaction() {
        Finding finding = stageAndMend("charge", "nested-acquisition", "Ledger.post", "chargeWithAnAsyncListener");
        assertThat(finding.summary()).contains("asynchronous").doesNotContain("open-in-view");
    }

    @Test
    void anIdGeneratorKeepsItsValuesInATable() {
        database.jdbc().execute("""
        create table ids (name text primary key, last bigint); insert into ids values ('invoice', 0), ('Invoice', 0);
        create table invoice (id bigint); create table receipt (id bigint); create sequence receipts""");
        Finding finding = stageAndMend("issue", "nested-acquisition", "Billing.issue", "issueFromASequence");
        assertThat(finding.summary())
                .contains("Hibernate's id generator", Source.line(Billing.class, "issue", "persist"));
        assertThat(finding.fix()).contains("SEQUENCE").doesNotContain("REQUIRES_NEW");
    }

    @Test
    void aJobStoreBorrowsInsideTheCallersTransaction() throws Exception {
        database.jdbc()
                .execute(new ClassPathResource("org/quartz/impl/jdbcjobstore/tables_postgres.sql")
                        .getContentAsString(StandardCharsets.UTF_8));
        try (Scene scene = Scene.patient(database, 5);
                Reminders reminders = new Reminders(scene.pool)) {
            Billing billing = scene.bean(Billing.class);
            scene.tasks(
                    60,
                    () -> billing.lookUp(() -> {
                        billing.remind();
                        reminders.add();
                    }));
            assertThat(scene.expect("nested-acquisition", null).summary()).contains("give Quartz a pool of its own");
            scene.pool.close();
        }
        try (Scene scene = Scene.patient(database, 5);
                HikariDataSource own = database.pool(2);
                Reminders reminders = new Reminders(own)) {
            scene.expectToCarry(scene.tasks(20, () -> scene.bean(Billing.class).lookUp(reminders::add)));
        }
    }

    @Test
    void aScrollOutsideATransaction() {
        try (Scene scene = Scene.patient(database, 10)) {
            scene.tasks(1, scene.bean(Billing.class)::scroll);
            Finding leak = scene.expect("connection-leak", "Billing.scroll");
            assertThat(leak.fix()).contains("@Transactional").doesNotContain("try-with-resources");
        }
        try (Scene scene = Scene.patient(database, 5)) {
            scene.expectToCarry(scene.tasks(20, scene.bean(Billing.class)::scrollInATransaction));
        }
    }

    @Test
    void aStreamThatIsNotClosed() {
        assertThat(stageAndMend("export", "connection-leak", "Billing.export", "exportAndClose")
                        .fix())
                .contains("try-with-resources");
    }

    @Test
    void aLeakIsMendedWhileRequestsQueue() throws Exception {
        try (Scene scene = Scene.patient(database, 3)) {
            scene.requests("search", 40);
            scene.settle();
            List<Connection> leaked = new CopyOnWriteArrayList<>();
            for (int i = 0; i < 3; i++) {
                Thread owner =
                        new Thread(() -> ThrowingConsumer.<DataSource>of(pool -> leaked.add(pool.getConnection()))
                                .accept(scene.pool));
                owner.start();
                owner.join();
            }
            scene.expect("connection-leak", null);
            for (Connection connection : leaked) {
                connection.close();
            }
            scene.expectRecovery("connection-leak", 30);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "select 1 from item, alter table item add note text, pg_cancel_backend",
        "update item set stock = 1 where id = 1, , pg_terminate_backend",
        "update item set stock = 1 where id = 1; prepare transaction 'order''s 7', , ROLLBACK PREPARED 'order''s 7'"
    })
    void theStatementThatIsPrintedEndsALockWait(String blocking, String queued, String ending) throws SQLException {
        try (Scene scene = Scene.patient(database, 5);
                Connection blocker = database.connect()) {
            blocker.createStatement().execute("begin; " + blocking);
            if (queued != null) {
                scene.tasks(0.01, () -> database.jdbc().execute(queued));
            }
            scene.requests("reserve", 10);
            scene.expect("lock-contention", null);
            Report report = Reports.eventually(
                    scene.guard,
                    10,
                    latest -> assertThat(
                                    Reports.finding(latest, "lock-contention").fix())
                            .startsWith("-- ")
                            .contains(ending)
                            .doesNotContain("hot row"));
            database.admin().execute(Reports.finding(report, "lock-contention").fix());
            scene.expectRecovery("lock-contention", 30);
        }
    }
}
