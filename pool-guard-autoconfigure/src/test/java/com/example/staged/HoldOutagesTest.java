package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.example.support.Source;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Holds are long, or only look it. Each fix is applied as printed. */
@Tag("outages")
@Execution(ExecutionMode.CONCURRENT)
class HoldOutagesTest {
    private final Database database = Postgres.shared().newDatabase();

    @Test
    void aRemoteCallInATransactionIsNamedByItsLine() {
        try (Scene scene = Scene.patient(database, 5)) {
            try (Load faulty = scene.billing("authorize", 15)) {
                Finding finding = scene.expect("work-while-holding", "Billing.authorize");
                assertThat(finding.culprit()).isEqualTo(Source.line(Billing.class, "authorize", "callPartner"));
                assertThat(finding.path()).contains(Source.line(Billing.class, "callPartner", "/partner"));
                assertThat(scene.report().recommendedSize()).isEqualTo(5);
                assertThat(faulty.failures()).isEmpty();
            }
            scene.billing("authorizeOutside", 15);
            scene.expectRecovery("work-while-holding", 30);
        }
    }

    @Test
    void theLoopOfAnNPlusOneIsInThePath() {
        try (Scene scene = Scene.patient(database, 5)) {
            try (Load faulty = scene.billing("statement", 20)) {
                assertThat(scene.expect("slow-database", null).path())
                        .contains(Source.line(Billing.class, "lines", "read("));
                assertThat(faulty.failures()).isEmpty();
            }
            scene.billing("statementInOneQuery", 20);
            scene.expectRecovery("slow-database", 30);
        }
    }

    @Test
    void turningOpenInViewOffEndsItsHolds() throws IOException {
        Finding finding;
        try (Scene scene = Scene.patient(database, 5)) {
            scene.requests("render", 15);
            finding = scene.expect("open-in-view-hold", "Orders.render");
        }
        try (Scene scene = Scene.withFix(database, 5, finding)) {
            scene.expectToCarry(scene.requests("render", 15));
        }
    }

    @Test
    void anAsyncTransactionRunsALongStatement() {
        try (Scene scene = Scene.patient(database, 5)) {
            scene.tasks(3, scene.bean(Ledger.class)::closeBooks);
            assertThat(scene.expect("slow-database", "Ledger.closeBooks").culprit())
                    .isEqualTo(Source.line(Ledger.class, "closeBooks", "pg_sleep"));
            Reports.eventually(
                    scene.guard,
                    10,
                    report -> assertThat(
                                    Reports.finding(report, "slow-database").summary())
                            .containsPattern("up to 5(\\.\\d+)? s"));
        }
    }

    @Test
    void aQueryOnAnotherPoolIsWorkWhileHolding() {
        try (Scene scene = Scene.patient(database, 5);
                HikariDataSource other = database.pool(10)) {
            JdbcTemplate second = new JdbcTemplate(scene.guard.watch("second", other));
            scene.tasks(15, () -> scene.bean(Billing.class).lookUp(() -> second.execute("select pg_sleep(0.5)")));
            assertThat(scene.expect("work-while-holding", null).summary()).contains("another");
        }
    }

    @Test
    void transactionsThatHangInACallStayAFinding() throws IOException {
        try (Scene scene = Scene.patient(database, 10);
                ServerSocket silent = new ServerSocket(0, 3, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 3; i++) {
                scene.tasks(0.01, () -> scene.bean(Billing.class).reconcile(silent.getLocalPort()));
            }
            Reports.eventually(scene.guard, 50, report -> {
                assertThat(report.pools().get("dataSource").oldestHoldSeconds()).isGreaterThan(35);
                assertThat(report.pools().get("dataSource").heldOnPurpose()).isZero();
                assertThat(Reports.alarms(report)).contains("work-while-holding");
                assertThat(Reports.finding(report, "work-while-holding").culprit())
                        .isEqualTo(Source.line(Billing.class, "reconcile", "getInputStream"));
            });
        }
    }

    @Test
    void streamsThatAnotherThreadIsReadingAreNoLeak() throws InterruptedException {
        try (Scene scene = Scene.patient(database, 6, "spring.jpa.open-in-view=false")) {
            List<Load> readers = new CopyOnWriteArrayList<>();
            for (int i = 0; i < 3; i++) {
                Thread opener = new Thread(() -> {
                    Stream<Integer> rows = scene.bean(JdbcTemplate.class)
                            .queryForStream("select generate_series(1, 450)", (row, number) -> number);
                    readers.add(scene.tasks(0.01, () -> {
                        try (rows) {
                            rows.forEach(row -> LockSupport.parkNanos(20_000_000));
                        }
                    }));
                });
                opener.start();
                opener.join();
            }
            Set<String> found = new HashSet<>();
            Reports.eventually(scene.guard, 30, report -> {
                found.addAll(Reports.alarms(report));
                assertThat(readers).allMatch(reader -> reader.completed() == 1);
            });
            assertThat(found).isEmpty();
            assertThat(scene.guard.report().incidents()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"select pg_advisory_lock(7)", "listen invoices"})
    void aPoolOfOneThatIsMadeForALockOrASubscription(String sql) {
        Contexts.on(database)
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=1")
                .run(context -> {
                    try (Load leader = new Load(
                            0.01,
                            () -> context.getBean(DataSource.class)
                                    .getConnection()
                                    .createStatement()
                                    .execute(sql))) {
                        Set<String> found = new HashSet<>();
                        Reports.eventually(context.getBean(PoolGuard.class), 20, report -> {
                            found.addAll(Reports.alarms(report));
                            assertThat(report.pools().get("dataSource").heldOnPurpose())
                                    .isOne();
                            assertThat(report.pools()
                                            .get("dataSource")
                                            .littlesLaw()
                                            .windowSeconds())
                                    .isGreaterThan(8);
                        });
                        assertThat(leader.completed()).isOne();
                        assertThat(found).isEmpty();
                    }
                });
    }

    @Test
    void theLineIsFoundBehindAnInterfaceProxy() {
        try (Scene scene = Scene.patient(database, 5, "spring.aop.proxy-target-class=false")) {
            Shipping shipping = scene.bean(Shipping.class);
            assertThat(Proxy.isProxyClass(shipping.getClass())).isTrue();
            scene.tasks(15, shipping::book);
            assertThat(scene.expect("work-while-holding", null).culprit())
                    .isEqualTo(Source.line(Shipping.Carrier.class, "book", "sleep"));
        }
    }
}
