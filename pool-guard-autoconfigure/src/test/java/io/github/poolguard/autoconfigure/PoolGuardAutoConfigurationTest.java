package io.github.poolguard.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PlanRequest;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.actuate.PoolGuardEndpoint;
import io.github.poolguard.internal.actuate.PoolGuardJmxExtension;
import io.github.poolguard.internal.actuate.PoolGuardMeters;
import io.github.poolguard.internal.protection.ProtectionSettings;
import io.github.poolguard.internal.report.Settings;
import io.github.poolguard.internal.work.Work;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.json.JsonMapper;

@Isolated
@ExtendWith(OutputCaptureExtension.class)
class PoolGuardAutoConfigurationTest {

    private final ApplicationContextRunner runner = Contexts.on(Contexts.h2());

    @Test
    void theGuardedPoolWorksAsBefore() {
        AtomicReference<HikariDataSource> closed = new AtomicReference<>();
        runner.run(context -> {
            HikariDataSource pool = context.getBean(HikariDataSource.class);
            closed.set(pool);
            assertThat(AopUtils.isCglibProxy(pool)).isTrue();
            assertThat(pool.unwrap(HikariDataSource.class)).isSameAs(pool);
            Connection connection = pool.getConnection();
            Connection driver = connection.unwrap(org.h2.jdbc.JdbcConnection.class);
            pool.evictConnection(connection);
            await().until(driver::isClosed);
        });
        assertThat(closed.get().isClosed()).isTrue();
    }

    @Test
    void wrapsEveryPoolOnceHoweverItWasDeclared() {
        HikariDataSource twice = Contexts.h2().pool(3);
        Contexts.guarded()
                .withBean(
                        "started",
                        DataSource.class,
                        () -> new HikariDataSource(Contexts.h2().pool(2)))
                .withBean("first", HikariDataSource.class, () -> twice)
                .withBean("alias", HikariDataSource.class, () -> twice)
                .withBean("sealed", DataSource.class, FinalPool::new)
                .run(context -> {
                    Map<String, PoolReport> pools =
                            context.getBean(PoolGuard.class).report().pools();
                    assertThat(pools).containsOnlyKeys("started", "first", "sealed");
                    assertThat(context.getBean("alias")).isSameAs(context.getBean("first"));
                    assertThat(context.getBean("sealed")).isExactlyInstanceOf(FinalPool.class);
                    assertThat(pools.get("sealed").note()).contains("gauges");
                    assertThat(pools.get("first").risk()).isEqualTo(Risk.UNKNOWN);
                });
    }

    static final class FinalPool extends HikariDataSource {}

    @Test
    void staysIdleWithNoPool() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Contexts.guarded().run(context -> {
            assertThat(context.getBean(PoolGuard.class).report().risk()).isEqualTo(Risk.UNKNOWN);
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().startsWith("poolguard"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "FALSE", "off"})
    void backsOffWhenDisabled(String value) {
        runner.withPropertyValues("poolguard.enabled=" + value).run(context -> {
            assertThat(context).doesNotHaveBean(PoolGuard.class);
            assertThat(context.getBean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class);
        });
    }

    @Test
    void backsOffWithoutHikari() {
        Contexts.guarded()
                .withClassLoader(new FilteredClassLoader("com.zaxxer"))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(PoolGuard.class));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "enabled=maybe",
                "window=soon",
                "window=0s",
                "window=2h",
                "target-utilization=65",
                "target-utilization=0",
                "target-utilization=NaN",
                "target-utilization=0,65",
                "budget.replicas=0",
                "budget.replicas=many",
                "budget.surge=0.25",
                "budget.surge=-1",
                "budget.max-connections=-5",
                "budget.other-clients.cron.pool-size=-1",
                "budget.servers.db.replicas=0",
                "budget.on-exceeded=explode",
                "shards.spike=50",
                "tag-connections=perhaps",
                "pgbouncer.instances=0",
                "protection.enabled=perhaps",
                "protection.max-wait=2000",
                "protection.max-wait=0",
                "protection.reclaim-after=soon",
                "protection.reclaim-after=0"
            })
    void aWrongValueStopsStartUpAndIsNamed(String setting) {
        runner.withPropertyValues("poolguard." + setting)
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("poolguard." + setting.split("=")[0]));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.5", ".5", "50%", "50 %", "50.0%"})
    void aShareCanBeTypedEitherWay(String value) {
        runner.withPropertyValues("poolguard.target-utilization=" + value, "poolguard.window=30")
                .run(context -> assertThat(SettingsReader.read(context.getBean(PoolGuardProperties.class)))
                        .extracting(Settings::targetUtilization, Settings::window)
                        .containsExactly(0.5, Duration.ofSeconds(30)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "OTHER_CLIENTS_CRON_POOL_SIZE",
                "OTHER_CLIENTS_CRON_POOLSIZE",
                "OTHERCLIENTS_NIGHTLY_ETL_POOLSIZE",
                "REPLICA",
                "SERVERS_MAIN_DB_REPLICAS"
            })
    void reportsAVariableThatSpringSkips(String name) {
        withVariables(Map.of("POOLGUARD_BUDGET_" + name, "7"))
                .run(context -> assertThat(
                                Reports.finding(context.getBean(PoolGuard.class).report(), "setting-ignored")
                                        .evidence())
                        .containsEntry("properties", List.of("POOLGUARD_BUDGET_" + name)));
    }

    @ParameterizedTest
    @CsvSource({
        "MAXWAIT, 500ms, RECLAIMAFTER, 90, PT1M30S",
        "MAX_WAIT, PT0.5S, RECLAIM_AFTER, 2M, PT2M",
        "MAXWAIT, 500MS, RECLAIMAFTER, Never,"
    })
    void protectionCanBeSetAsPeopleTypeIt(
            String waitName, String wait, String reclaimName, String reclaim, Duration reclaimAfter) {
        String prefix = "POOLGUARD_PROTECTION_";
        withVariables(Map.of(prefix + "ENABLED", "TRUE", prefix + waitName, wait, prefix + reclaimName, reclaim))
                .run(context -> assertThat(SettingsReader.read(context.getBean(PoolGuardProperties.class))
                                .protection())
                        .isEqualTo(new ProtectionSettings(Duration.ofMillis(500), reclaimAfter)));
    }

    @Test
    void aVariableThatCountsOrIsOverriddenIsNotReported() {
        withVariables(Map.of(
                        "POOLGUARD_TARGET_UTILIZATION",
                        "50%",
                        "poolguard_budget_maxconnections",
                        "60",
                        "POOLGUARD_BUDGET_SURGE",
                        "3",
                        "POOLGUARD_SHARDS_GROUPS_ALL_0",
                        "dataSource",
                        "POOLGUARD_BUDGET_OTHERCLIENTS_CRON_POOL_SIZE",
                        "7",
                        "POOLGUARD_PODS",
                        "4"))
                .withPropertyValues(
                        "poolguard.budget.replicas=${POOLGUARD_PODS:1}",
                        "poolguard.shards.groups.all[0]=a",
                        "poolguard.shards.groups.all[1]=b")
                .withInitializer(context -> TestPropertyValues.of("poolguard.budget.surge=1")
                        .applyTo(context.getEnvironment(), TestPropertyValues.Type.MAP, "above"))
                .run(context -> {
                    Report report = context.getBean(PoolGuard.class).report();
                    assertThat(Reports.alarms(report)).isEmpty();
                    assertThat(report.budgets().get(0))
                            .extracting(Budget::usable, Budget::requiredDuringRollout)
                            .containsExactly(60, 57L);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "${NOT_SET:}"})
    void anEmptyValueMeansUnset(String empty) throws IOException {
        List<String> names = new ArrayList<>(List.of(
                "poolguard.budget.other-clients.cron.pool-size",
                "poolguard.budget.servers.db.surge",
                "poolguard.shards.groups.all"));
        JsonMapper.shared()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .get("properties")
                .forEach(property -> names.add(property.get("name").asString()));
        names.removeIf(name -> !name.startsWith("poolguard."));
        assertThat(names).contains("poolguard.enabled", "poolguard.budget.surge", "poolguard.target-waiting");
        Map<String, Object> properties = names.stream().collect(Collectors.toMap(name -> name, name -> empty));
        Map<String, Object> variables = names.stream()
                .collect(Collectors.toMap(
                        name -> name.replace("-", "").replace('.', '_').toUpperCase(Locale.ROOT), name -> empty));
        runner.run(unset -> withVariables(variables)
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource("empty", properties)))
                .run(context -> {
                    assertThat(context.getBean(PoolGuardProperties.class))
                            .isEqualTo(unset.getBean(PoolGuardProperties.class));
                    assertThat(Reports.alarms(context.getBean(PoolGuard.class).report()))
                            .isEmpty();
                }));
    }

    @Test
    void anEmptyVariableLeavesTheFilesValueInForce() {
        withVariables(Map.of("POOLGUARD_BUDGET_REPLICAS", ""))
                .withPropertyValues("poolguard.budget.replicas=3")
                .run(context -> assertThat(context.getBean(PoolGuard.class)
                                .report()
                                .budgets()
                                .get(0)
                                .replicas())
                        .isEqualTo(3));
    }

    private ApplicationContextRunner withVariables(Map<String, Object> variables) {
        return runner.withInitializer(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAXCONNECTIONS", "MAX_CONNECTIONS"})
    void takesTheBudgetOfAnotherDatabaseFromEnvironmentVariables(String name) {
        Map<String, Object> variables = Map.of(
                "POOLGUARD_BUDGET_REPLICAS",
                "4",
                "POOLGUARD_BUDGET_SURGE",
                "1",
                "POOLGUARD_BUDGET_" + name,
                "60",
                "POOLGUARD_BUDGET_OTHERCLIENTS_CRON_POOLSIZE",
                "7");
        withVariables(variables)
                .run(context -> assertThat(
                                context.getBean(PoolGuard.class).report().budgets())
                        .singleElement()
                        .extracting(Budget::status, Budget::usable, Budget::requiredDuringRollout)
                        .containsExactly(Budget.Status.FITS, 60, 57L));
    }

    @Test
    void settingsForOneServerReplaceTheGeneralOnes() {
        runner.withPropertyValues(
                        "poolguard.budget.replicas=2",
                        "poolguard.budget.max-connections=500",
                        "poolguard.budget.servers.datasource.max-connections=15",
                        "poolguard.budget.servers.nowhere.replicas=9",
                        "poolguard.windw=5s")
                .run(context -> {
                    Report report = context.getBean(PoolGuard.class).report();
                    assertThat(report.budgets().get(0))
                            .extracting(Budget::status, Budget::usable, Budget::replicas)
                            .containsExactly(Budget.Status.EXCEEDED, 15, 2);
                    assertThat(Reports.finding(report, "setting-ignored").summary())
                            .contains("poolguard.windw", "poolguard.budget.servers.nowhere");
                });
    }

    @Test
    void saysHowToExposeTheEndpoint(CapturedOutput output) {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(PoolGuardAutoConfiguration.class))
                .withBean(HikariDataSource.class, () -> Contexts.h2().pool(1))
                .withPropertyValues("management.endpoints.web.exposure.include=health,info")
                .run(context -> assertThat(output)
                        .containsOnlyOnce("management.endpoints.web.exposure.include=health,info,poolguard"));
    }

    @Test
    void reportsSettingsThatAreNotInForce() {
        runner.withPropertyValues("spring.datasource.hikari.max-lifetime=1800").run(context -> {
            context.getBean(DataSource.class).getConnection().close();
            Reports.eventually(
                    context.getBean(PoolGuard.class),
                    10,
                    report -> assertThat(
                                    Reports.finding(report, "setting-ignored").evidence())
                            .containsEntry("max-lifetime", Map.of("asked", 1800L, "inForce", 1_800_000L)));
        });
        runner.withBean(
                        "dataSource",
                        DataSource.class,
                        () -> new HikariDataSource(Contexts.h2().pool(2)))
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=30")
                .run(context -> assertThat(
                                Reports.finding(context.getBean(PoolGuard.class).report(), "setting-ignored")
                                        .summary())
                        .contains("maximum-pool-size", "built by hand"));
    }

    @Test
    void adviceFollowsASettingThatIsChangedAtRunTime() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(PoolGuardAutoConfiguration.class))
                .withBean(HikariDataSource.class, () -> Contexts.h2().pool(1))
                .run(context -> {
                    for (long timeout : new long[] {20_000, 40_000}) {
                        context.getBean(HikariDataSource.class).setConnectionTimeout(timeout);
                        Reports.eventually(
                                context.getBean(PoolGuard.class),
                                10,
                                report -> assertThat(Reports.finding(report, "long-connection-timeout")
                                                .evidence())
                                        .containsEntry("connectionTimeoutMillis", timeout));
                    }
                });
    }

    @Test
    void aStartThatFailsLeavesNoMarkOnItsThread() {
        runner.withBean(Keeper.class, () -> {
                    assertThat(Work.current().name()).isEqualTo("start-up");
                    throw new IllegalStateException("injected");
                })
                .run(context -> assertThat(context).getFailure().hasRootCauseMessage("injected"));

        assertThat(Work.current()).isNull();
    }

    @Test
    void theEndpointServesAPoolGuardOfTheApplicationsOwn() {
        Report own = new Report(
                Risk.HIGH, "own", "noon", "dawn", null, List.of(), Map.of(), List.of(), List.of(), List.of());
        runner.withBean("standIn", PoolGuard.class, () -> (PoolGuard) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {PoolGuard.class},
                        (proxy, method, arguments) ->
                                method.getName().equals("report") ? own : method.invoke(own, arguments)))
                .withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=poolguard")
                .run(context -> {
                    assertThat(context).hasSingleBean(PoolGuard.class);
                    assertThat(context.getBean(PoolGuardEndpoint.class).report())
                            .isSameAs(own);
                });
    }

    @Test
    void theEndpointAndTheMetersBackOffForBeansOfTheirNames() {
        ApplicationContextRunner exposed = runner.withPropertyValues(
                "spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=poolguard");
        exposed.run(context ->
                assertThat(context).hasSingleBean(PoolGuardJmxExtension.class).hasSingleBean(PoolGuardMeters.class));
        exposed.withBean("poolGuardEndpoint", Object.class)
                .withBean("poolGuardMeters", Object.class)
                .run(context -> assertThat(context)
                        .hasSingleBean(PoolGuard.class)
                        .doesNotHaveBean(PoolGuardEndpoint.class)
                        .doesNotHaveBean(PoolGuardJmxExtension.class)
                        .doesNotHaveBean(PoolGuardMeters.class));
    }

    @Test
    void aPlanRequestCanBeBuiltPartByPart() {
        assertThat(PlanRequest.builder()
                        .pool("a")
                        .poolSize(2)
                        .load(3)
                        .rate(4)
                        .hold(Duration.ofMillis(5))
                        .replicas(6)
                        .shards(7)
                        .maxConnections(8)
                        .build())
                .isEqualTo(new PlanRequest("a", 2, 3.0, 4.0, Duration.ofMillis(5), 6, 7, 8));
        assertThatThrownBy(PlanRequest.builder().rate(400)::build)
                .isInstanceOf(PlanRequest.Invalid.class)
                .hasMessageStartingWith("hold must be");
    }

    @Test
    void oneConnectionKeptFromStartUpIsOnPurposeAndManyAreALeak() {
        for (int count : new int[] {1, 6}) {
            runner.withBean(Keeper.class, () -> new Keeper(count))
                    .run(context -> Reports.eventually(
                            context.getBean(PoolGuard.class),
                            15,
                            report -> assertThat(report.pools().get("dataSource"))
                                    .extracting(PoolReport::heldOnPurpose, pool -> pool.leaked() >= 5)
                                    .containsExactly(count == 1 ? 1 : 0, count > 1)));
        }
    }

    static class Keeper {

        private final int count;

        Keeper(int count) {
            this.count = count;
        }

        @Autowired
        void borrow(DataSource pool) throws SQLException {
            for (int i = 0; i < count; i++) {
                pool.getConnection();
            }
        }
    }

    @Test
    void anUnreadablePropertyOfSomeoneElsesStopsNothing() {
        runner.withPropertyValues("server.port=${PORT_OF_THE_WEB_PROFILE}", "management.server.port=none")
                .run(context -> assertThat(context).hasNotFailed());
    }
}
