package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Load;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Risk;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import tools.jackson.databind.json.JsonMapper;

/** What Pool Guard cannot see is never reported as calm, and costs nothing else. */
@Execution(ExecutionMode.CONCURRENT)
class BlindSpotsTest {

    private static boolean onOurThread() {
        return Thread.currentThread().getName().startsWith("poolguard");
    }

    private static void borrowOften(DataSource pool) {
        IntStream.range(0, 30).forEach(i -> new JdbcTemplate(pool).execute("select 1"));
    }

    private static void awaitRisk(PoolGuard guard, String pool, Risk risk) {
        Reports.eventually(
                guard, 15, report -> assertThat(report.pools().get(pool).risk()).isEqualTo(risk));
    }

    @Test
    void samplingResumesAfterTheHeapHasBeenFull(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FullHeap.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(jvm.waitFor(120, TimeUnit.SECONDS)).isTrue();
            assertThat(output).content().contains("before LOW 1.0", "after EXHAUSTED 4.0");
        } finally {
            jvm.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sampling", "examining"})
    void aPoolThatThrowsIsUnknownAndTheOthersGoOn(String stage) {
        AtomicBoolean broken = new AtomicBoolean();
        HikariDataSource pool = new HikariDataSource() {
            @Override
            public int getMinimumIdle() {
                return (int) failIn("sampling", super.getMinimumIdle());
            }

            @Override
            public long getIdleTimeout() {
                return failIn("examining", super.getIdleTimeout());
            }

            private long failIn(String when, long value) {
                if (broken.get() && stage.equals(when) && onOurThread()) {
                    throw new AssertionError("broken");
                }
                return value;
            }
        };
        Contexts.guarded()
                .withBean("faulty", HikariDataSource.class, () -> Contexts.h2().configure(pool, 2))
                .withBean("sound", HikariDataSource.class, () -> Contexts.h2().pool(2))
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    context.getBeansOfType(DataSource.class).values().forEach(BlindSpotsTest::borrowOften);
                    awaitRisk(guard, "faulty", Risk.LOW);
                    broken.set(true);
                    Reports.eventually(guard, 10, report -> {
                        assertThat(report.pools().values())
                                .extracting(PoolReport::risk)
                                .containsExactly(Risk.UNKNOWN, Risk.LOW);
                        assertThat(report.risk()).isEqualTo(Risk.UNKNOWN);
                        assertThat(Reports.finding(report, "guard-fault").pool())
                                .isEqualTo("faulty");
                        assertThat(report.summary()).contains("could not", "'faulty'");
                    });
                    assertThat(guard.pool("faulty").orElseThrow().findings())
                            .extracting(Finding::id)
                            .contains("guard-fault");
                    broken.set(false);
                    Reports.eventually(guard, 10, report -> {
                        assertThat(report.risk()).isEqualTo(Risk.LOW);
                        assertThat(Reports.alarms(report)).isEmpty();
                    });
                });
    }

    @Test
    void aReportThatIsNotRenewedSaysSoAndSoDoItsGauges() {
        AtomicReference<CompletableFuture<Void>> gate = new AtomicReference<>(CompletableFuture.completedFuture(null));
        HikariDataSource pool = new HikariDataSource() {
            @Override
            public long getIdleTimeout() {
                if (onOurThread()) {
                    gate.get().join();
                }
                return super.getIdleTimeout();
            }
        };
        Contexts.guarded()
                .withBean("pool", HikariDataSource.class, () -> Contexts.h2().configure(pool, 2))
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    MeterRegistry meters = new SimpleMeterRegistry();
                    context.getBean(MeterBinder.class).bindTo(meters);
                    Callable<List<Double>> gauges = () -> Stream.of("risk", "waiting", "report.stale")
                            .map(name -> Math.signum(
                                    meters.get("poolguard." + name).gauge().value()))
                            .toList();
                    borrowOften(context.getBean(DataSource.class));
                    awaitRisk(guard, "pool", Risk.LOW);
                    gate.set(new CompletableFuture<>());
                    awaitRisk(guard, "pool", Risk.UNKNOWN);
                    assertThat(JsonMapper.shared().writeValueAsString(guard.report()))
                            .startsWith("{\"risk\":\"UNKNOWN\",\"summary\":\"This report has not been renewed")
                            .contains("\"staleSeconds\":", "guard-fault");
                    assertThat(guard.pool("pool").orElseThrow().pool().risk()).isEqualTo(Risk.UNKNOWN);
                    assertThat(gauges.call()).containsExactly(0.0, Double.NaN, 1.0);
                    gate.get().complete(null);
                    awaitRisk(guard, "pool", Risk.LOW);
                    assertThat(gauges.call()).containsExactly(1.0, 0.0, 0.0);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocks", "throws"})
    void aRouterCannotStallSamplingOrHideAnother(String trouble) {
        CompletableFuture<DataSource> never = new CompletableFuture<>();
        DataSource hostile = new DelegatingDataSource() {
            @Override
            public DataSource getTargetDataSource() {
                if (trouble.equals("throws")) {
                    throw new IllegalStateException("No tenant is bound");
                }
                return never.orTimeout(30, TimeUnit.SECONDS).join();
            }

            @Override
            public void afterPropertiesSet() {}
        };
        Contexts.guarded()
                .withBean("pool", HikariDataSource.class, () -> Contexts.h2().pool(2))
                .withBean("hostile", DataSource.class, () -> hostile)
                .withBean(
                        "router",
                        DataSource.class,
                        () -> Contexts.router(Map.of("a", Contexts.h2().pool(1)), () -> "a"))
                .run(context -> {
                    borrowOften(context.getBean("pool", DataSource.class));
                    Reports.eventually(context.getBean(PoolGuard.class), 15, report -> {
                        assertThat(report.pools()).containsOnlyKeys("pool", "router.a");
                        assertThat(report.pools().get("pool").risk()).isEqualTo(Risk.LOW);
                        assertThat(Reports.finding(report, "guard-fault").summary())
                                .contains("'hostile'", trouble);
                    });
                    never.complete(null);
                });
    }

    @Test
    void borrowersThatGoRoundTheProxyAreSeenWhenTheyQueue() {
        HikariDataSource itself = Contexts.h2().pool(1);
        Contexts.guarded()
                .withBean("pool", HikariDataSource.class, () -> itself)
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    borrowOften(context.getBean(DataSource.class));
                    awaitRisk(guard, "pool", Risk.LOW);
                    try (Connection held = itself.getConnection();
                            Load load = Load.of(itself, 2, "select 1")) {
                        awaitRisk(guard, "pool", Risk.HIGH);
                        assertThat(load.completed()).isZero();
                        assertThat(held.isClosed()).isFalse();
                    }
                });
    }

    @Test
    void theLatestRiskOfTwoThousandPoolsReachesAListenerThatFellBehind() {
        CompletableFuture<Void> awake = new CompletableFuture<>();
        Map<String, Risk> heard = new ConcurrentHashMap<>();
        ApplicationListener<PayloadApplicationEvent<?>> listener = event -> {
            if (event.getPayload() instanceof RiskChangedEvent change) {
                awake.join();
                heard.put(change.pool(), change.current());
                throw new AssertionError("A listener may also throw");
            }
        };
        // One real pool stands behind all of them, as two thousand would need as many threads.
        try (HikariDataSource real = Contexts.h2().pool(1)) {
            Contexts.guarded()
                    .withInitializer(context -> context.addApplicationListener(listener))
                    .run(context -> {
                        PoolGuard guard = context.getBean(PoolGuard.class);
                        for (int i = 0; i < 2000; i++) {
                            borrowOften(guard.watch(
                                    "pool" + i,
                                    Contexts.h2()
                                            .configure(
                                                    new HikariDataSource() {
                                                        @Override
                                                        public Connection getConnection() throws SQLException {
                                                            return real.getConnection();
                                                        }
                                                    },
                                                    1)));
                        }
                        Reports.eventually(
                                guard,
                                30,
                                report -> assertThat(report.pools().values().stream()
                                                .filter(pool -> pool.risk() == Risk.LOW)
                                                .count())
                                        .isEqualTo(2000));
                        awake.complete(null);
                        await().untilAsserted(() -> assertThat(heard.values().stream()
                                        .filter(Risk.LOW::equals)
                                        .count())
                                .isEqualTo(2000));
                    });
        }
    }

    @Test
    void aChildContextSharesThePoolsOfAGuardedParentAndBringsItsSettings() {
        Contexts.on(Contexts.h2()).run(parent -> {
            List<String> heard = new CopyOnWriteArrayList<>();
            new WebApplicationContextRunner()
                    .withParent(parent.getSourceApplicationContext())
                    .withConfiguration(AutoConfigurations.of(PoolGuardAutoConfiguration.class))
                    .withBean("own", HikariDataSource.class, () -> Contexts.h2().pool(2))
                    .withInitializer(child -> child.addApplicationListener(event -> {
                        if (event instanceof PayloadApplicationEvent<?> payload
                                && payload.getPayload() instanceof RiskChangedEvent change) {
                            heard.add(change.pool());
                        }
                    }))
                    .withPropertyValues("poolguard.budget.replicas=3")
                    .run(child -> {
                        borrowOften(parent.getBean(DataSource.class));
                        Reports.eventually(child.getBean(PoolGuard.class), 10, report -> {
                            assertThat(report.pools()).containsOnlyKeys("dataSource", "own");
                            assertThat(report.pools().get("dataSource"))
                                    .extracting(PoolReport::risk, PoolReport::note)
                                    .containsExactly(Risk.LOW, null);
                            assertThat(report.budgets())
                                    .extracting(Budget::replicas)
                                    .containsOnly(3);
                            assertThat(report.findings())
                                    .extracting(Finding::id)
                                    .contains("long-connection-timeout");
                            assertThat(heard).containsExactly("dataSource");
                        });
                    });
            Reports.eventually(
                    parent.getBean(PoolGuard.class),
                    10,
                    report -> assertThat(report.pools()).containsOnlyKeys("dataSource"));
        });
    }

    @Test
    void thePoolOfAParentWithoutPoolGuardIsReadByItsGauges() {
        new ApplicationContextRunner()
                .withBean(
                        "dataSource",
                        HikariDataSource.class,
                        () -> Contexts.h2().pool(2))
                .run(parent -> Contexts.guarded()
                        .withParent(parent)
                        .run(child -> assertThat(child.getBean(PoolGuard.class)
                                        .report()
                                        .pools()
                                        .get("dataSource")
                                        .note())
                                .contains("gauges", "parent context")));
    }
}
