package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Holds are ordinary, and there are too many. Each fix is applied as printed.
 * They run alone: each starts hundreds of threads, and beside another its surge would come as a slow ramp.
 */
@Tag("outages")
@Isolated
class DemandOutagesTest {
    private final Database database = Postgres.shared().newDatabase();

    @Test
    void aJobStartsAllOfItsWorkAtOnce() {
        try (Scene scene = Scene.patient(database, 10)) {
            scene.settle();
            Billing billing = scene.bean(Billing.class);
            runJob(billing::remind, 800, 800);
            Finding finding = scene.expect("borrow-flood", "Billing.remind");
            assertThat(scene.report().recommendedSize()).isEqualTo(10);
            scene.expectRecovery("borrow-flood", 40);

            List<Future<?>> bounded =
                    runJob(billing::remind, 800, (Integer) finding.evidence().get("concurrencyLimit"));
            scene.expectToCarry(scene.innocent);
            assertThat(bounded).anyMatch(Future::isDone).anyMatch(task -> task.cancel(false));
            bounded.forEach(task -> task.cancel(false));
        }
    }

    private static List<Future<?>> runJob(Runnable work, int tasks, int atOnce) {
        ThreadPoolExecutor job =
                (ThreadPoolExecutor) Executors.newFixedThreadPool(atOnce, new CustomizableThreadFactory("reminders-"));
        // Or a slow machine would turn the surge into a ramp.
        job.prestartAllCoreThreads();
        try {
            return Stream.<Future<?>>generate(() -> job.submit(work))
                    .limit(tasks)
                    .toList();
        } finally {
            job.shutdown();
        }
    }

    @Test
    void oneRouteIsStampededWhenACacheExpires() {
        try (Scene scene = Scene.patient(database, 4)) {
            scene.requests("search", 10);
            scene.billing("remind", 5);
            scene.settle();
            scene.billing("remind", 200);
            assertThat(scene.expect("borrow-flood", "Billing.remind").work()).isEqualTo("GET /billing/{method}");
        }
    }

    @Test
    void theSizeThatIsPrintedCarriesTheTraffic() throws IOException {
        Finding finding;
        try (Scene scene = Scene.patient(database, 2)) {
            scene.requests("search", 20);
            scene.settle();
            scene.requests("search", 100);
            scene.expect("pool-too-small", "Orders.search");
            Report report = scene.guard.report();
            finding = Reports.finding(report, "pool-too-small");
            PoolReport pool = report.pools().get("dataSource");
            assertThat(List.of(finding.fix(), pool.sizing().fix()))
                    .allMatch(fix -> fix.endsWith("=" + pool.recommendedSize()));
        }
        try (Scene scene = Scene.withFix(database, 2, finding)) {
            scene.settle();
            scene.expectToCarry(scene.requests("search", 120));
        }
    }

    @Test
    void workersThatKeepTheirOwnPoolFullAreNoIncident() {
        Contexts.on(database)
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=4")
                .run(context -> {
                    JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                    List<Load> workers = Stream.generate(() -> new Load(0.01, () -> {
                                for (int row = 0; row < 400; row++) {
                                    jdbc.execute("select pg_sleep(0.03)");
                                }
                            }))
                            .limit(4)
                            .toList();
                    Set<String> found = new HashSet<>();
                    Report last = Reports.eventually(context.getBean(PoolGuard.class), 40, report -> {
                        found.addAll(Reports.alarms(report));
                        assertThat(workers).anyMatch(worker -> worker.completed() == 1);
                    });
                    workers.forEach(Load::close);
                    assertThat(found).isEmpty();
                    assertThat(last.incidents()).isEmpty();
                    assertThat(last.pools().get("dataSource").recommendedSize()).isEqualTo(4);
                });
    }

    @Test
    void aJobThatFloodsAgainAndAgainNeverGetsALargerPool() {
        try (Scene scene = Scene.patient(database, 10)) {
            scene.settle();
            Load job = scene.tasks(0.01, () -> {
                for (int round = 0; round < 3; round++) {
                    for (Future<?> task : runJob(scene.orders::search, 900, 300)) {
                        task.get();
                    }
                    Thread.sleep(1000);
                }
            });
            Set<String> named = new HashSet<>();
            Reports.eventually(scene.guard, 40, report -> {
                Optional.ofNullable(report.pools().get("dataSource").cause()).ifPresent(named::add);
                assertThat(job.completed()).isOne();
            });
            assertThat(named).containsOnly("borrow-flood");
        }
    }

    @Test
    void aSteadyStreamOfBatchesGetsOneAnswerThatStands() {
        try (Scene scene = Scene.patient(database, 10)) {
            scene.settle();
            Load events = scene.tasks(6, () -> runJob(scene.orders::search, 60, 60));
            Reports.eventually(
                    scene.guard,
                    10,
                    report -> assertThat(scene.report().cause()).isNotNull());
            int until = events.completed() + 30;
            Set<String> named = new HashSet<>();
            Reports.eventually(scene.guard, 20, report -> {
                named.add(scene.report().cause());
                assertThat(events.completed()).isGreaterThan(until);
            });
            // Bounding the job frees the pool, and so does the size that is advised.
            assertThat(named).singleElement().isIn("borrow-flood", "pool-too-small");
        }
    }

    @Test
    void aFloodWhoseQueueKeepsGrowingStaysAFlood() {
        try (Scene scene = Scene.patient(database, 4)) {
            scene.settle();
            runJob(scene.orders::search, 600, 600);
            scene.expect("borrow-flood", "Orders.search");
            try (Load more = scene.tasks(4, () -> runJob(scene.orders::search, 55, 55))) {
                Set<String> named = new HashSet<>();
                Reports.eventually(scene.guard, 20, report -> {
                    named.add(report.pools().get("dataSource").cause());
                    assertThat(more.completed()).isGreaterThan(24);
                });
                assertThat(named).containsOnly("borrow-flood");
            }
        }
    }
}
