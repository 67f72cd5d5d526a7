package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Severity;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** These use or stop the whole JVM, or count its pools, so they run alone. */
@Tag("outages")
@Isolated
class WholeJvmOutagesTest {
    private final Database database = Postgres.shared().newDatabase();

    @Test
    void otherThreadsTakeTheCpu() {
        AtomicBoolean busy = new AtomicBoolean(true);
        try (Scene scene = Scene.patient(database, 2)) {
            scene.billing("sign", 40);
            scene.settle();
            for (int i = 0; i < 16 * Runtime.getRuntime().availableProcessors(); i++) {
                scene.tasks(0.01, () -> {
                    while (busy.get()) {
                        Thread.onSpinWait();
                    }
                });
            }
            try {
                assertThat(scene.expect("jvm-starved", null).summary()).contains("short of CPU");
            } finally {
                busy.set(false);
            }
            scene.expectRecovery("jvm-starved", 30);
        }
    }

    @Test
    void theCollectorRunsMostOfTheTime() {
        try (Scene scene = Scene.patient(database, 2)) {
            scene.billing("sign", 60);
            scene.settle();
            AtomicBoolean collecting = new AtomicBoolean(true);
            scene.tasks(0.01, () -> {
                while (collecting.get()) {
                    System.gc();
                    Thread.sleep(30);
                }
            });
            try {
                assertThat(scene.expect("jvm-starved", null).summary()).contains("collecting garbage");
            } finally {
                collecting.set(false);
            }
        }
    }

    @Test
    void aPoolOfOneIsTooSmallForRealQueries() {
        try (Scene scene = Scene.patient(database, 1)) {
            Billing billing = scene.bean(Billing.class);
            scene.billing("total", 10);
            scene.settle();
            // The rate that one connection can carry depends on the machine.
            long start = System.nanoTime();
            IntStream.range(0, 20).forEach(i -> billing.total());
            scene.billing("total", 1.3 * 20e9 / (System.nanoTime() - start));
            scene.tasks(20, () -> scene.http().get("/browse"));
            assertThat(scene.expect("pool-too-small", "Billing.total").fix()).contains("maximum-pool-size=");
        }
    }

    @Test
    void aPoolIsBuiltForEachLookUp() {
        List<HikariDataSource> tenants = new CopyOnWriteArrayList<>();
        try (Scene scene = Scene.patient(database, 2)) {
            scene.settle();
            IntStream.range(0, 4).forEach(i -> tenants.add(Database.filled(database.pool(2))));
            Report report = Reports.eventually(
                    scene.guard,
                    10,
                    latest -> assertThat(
                                    Reports.finding(latest, "unwatched-pools").severity())
                            .isEqualTo(Severity.WARNING));
            assertThat(report.budgets()).isNotEmpty().allMatch(budget -> budget.replicas() == 1);
            tenants.forEach(HikariDataSource::close);
            Reports.eventually(
                    scene.guard,
                    10,
                    latest -> assertThat(latest.findings())
                            .noneMatch(finding ->
                                    finding.id().equals("unwatched-pools") && finding.severity() != Severity.INFO));
        } finally {
            tenants.forEach(HikariDataSource::close);
        }
    }

    @Test
    void anotherContextsPoolIsNoReplica() {
        try (Scene other = Scene.patient(database, 2);
                Scene scene = Scene.patient(database, 2)) {
            other.expectToCarry(other.innocent);
            Report report = Reports.eventually(
                    scene.guard,
                    10,
                    latest -> assertThat((Integer) Reports.finding(latest, "unwatched-pools")
                                    .evidence()
                                    .get("inOtherContexts"))
                            .isPositive());
            assertThat(report.budgets()).isNotEmpty().allMatch(budget -> budget.replicas() == 1);
        }
    }

    @Test
    void sixLeaksAmongMillionsOfBorrows() {
        Contexts.on(Contexts.h2()).run(context -> {
            DataSource pool = context.getBean(DataSource.class);
            try (Load job = new Load(0.01, () -> {
                for (int i = 1; i <= 3_000_000; i++) {
                    Connection connection = pool.getConnection();
                    if (i % 500_000 != 250_000) {
                        connection.close();
                    }
                }
            })) {
                Reports.eventually(context.getBean(PoolGuard.class), 60, report -> {
                    assertThat(Reports.alarms(report)).contains("connection-leak");
                    assertThat(report.pools().get("dataSource").leaked()).isEqualTo(6);
                });
                assertThat(job.failures()).isEmpty();
            }
        });
    }

    @Test
    void holdersThatUseUpTheCpuThemselvesAreNamed() {
        try (Scene scene = Scene.patient(database, 5 * Runtime.getRuntime().availableProcessors())) {
            scene.settle();
            Billing billing = scene.bean(Billing.class);
            scene.tasks(
                    15 * Runtime.getRuntime().availableProcessors(),
                    () -> billing.lookUp(() -> {
                        long end = System.nanoTime() + 500_000_000;
                        while (System.nanoTime() < end) {
                            Thread.onSpinWait();
                        }
                    }));
            scene.expect("work-while-holding", null);
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theFindingTheSizingTheLogAndTheGaugeGiveOneSize(CapturedOutput log) {
        try (Scene scene = Scene.patient(database, 2)) {
            scene.requests("search", 20);
            scene.settle();
            scene.requests("search", 100);
            Reports.eventually(scene.guard, 10, report -> {
                PoolReport pool = report.pools().get("dataSource");
                String raise = "raise it to " + pool.recommendedSize() + ".";
                assertThat(Reports.finding(report, "pool-too-small").summary()).endsWith(raise);
                assertThat(pool.sizing().fix()).endsWith("=" + pool.recommendedSize());
                assertThat(log.getAll().substring(log.getAll().lastIndexOf("raise it to")))
                        .startsWith(raise);
                assertThat(scene.bean(MeterRegistry.class)
                                .get("poolguard.recommended")
                                .gauge()
                                .value())
                        .isEqualTo(pool.recommendedSize().doubleValue());
            });
        }
    }
}
