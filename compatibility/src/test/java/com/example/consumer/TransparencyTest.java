package com.example.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.pool.ProxyConnection;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanFeatureInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts each application without Pool Guard and with it, and compares all that can be seen of it. */
class TransparencyTest {

    private static EmbeddedPostgres server;

    @BeforeAll
    static void startServer() throws IOException {
        server = EmbeddedPostgres.start();
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    private static ConfigurableApplicationContext start(Class<?> application, boolean guarded) {
        return DropInTest.start(
                application,
                "spring.autoconfigure.exclude=" + (guarded ? "" : PoolGuardAutoConfiguration.class.getName()),
                "spring.datasource.url=jdbc:postgresql://localhost:" + server.getPort() + "/postgres",
                "spring.datasource.username=postgres",
                "spring.datasource.hikari.pool-name=main",
                "spring.datasource.hikari.maximum-pool-size=2",
                "spring.datasource.hikari.connection-timeout=1000",
                "derived.pool-name=derived",
                "spring.main.allow-circular-references=true",
                "spring.jmx.enabled=true",
                "management.endpoints.web.exposure.include=health,configprops",
                "management.endpoint.health.show-details=always",
                "management.endpoint.configprops.show-values=always");
    }

    @ParameterizedTest
    @CsvSource({
        "Lazy,",
        "StartedEarly,",
        "StartedByItsConstructor,",
        "Derived,",
        "Reconfigured,",
        "AlreadyProxied,",
        "Routed,",
        "OwnPassword,",
        "BoundSubclass, never-refreshable",
        "PrivateCallbacks, private method",
        "PublicField, its field region",
        "OwnConnections, a class of its own",
        "Circular, circular reference"
    })
    void theApplicationCannotTellThatPoolGuardIsThere(String name, String gaugesOnlyBecause) throws Exception {
        Class<?> application = Class.forName(Applications.class.getName() + "$" + name);
        Map<String, Object> without;
        try (ConfigurableApplicationContext context = start(application, false)) {
            assertThat(context.getBeanNamesForType(PoolGuard.class)).isEmpty();
            without = observe(context);
        }
        try (ConfigurableApplicationContext context = start(application, true)) {
            Map<String, Object> with = observe(context);
            with.keySet().removeIf(key -> key.toLowerCase(Locale.ROOT).contains("poolguard"));
            assertThat(Stream.concat(without.keySet().stream(), with.keySet().stream())
                            .distinct()
                            .filter(key -> !Objects.equals(without.get(key), with.get(key)))
                            .map(key -> key + ": " + without.get(key) + " became " + with.get(key)))
                    .isEmpty();
            assertThat(with)
                    .containsKeys("meter jdbc.connections.max" + tagsOf(context), "JDBC timeout", "configprops");

            await().untilAsserted(() -> assertThat(
                            context.getBean(PoolGuard.class).report().pools().values())
                    .isNotEmpty()
                    .allSatisfy(pool -> {
                        if (gaugesOnlyBecause == null) {
                            assertThat(pool.note()).isNull();
                        } else {
                            assertThat(pool.note()).contains("gauges", gaugesOnlyBecause);
                        }
                    })
                    .anyMatch(pool -> gaugesOnlyBecause != null || pool.timeouts() == 1));
        }
    }

    private static String tagsOf(ApplicationContext context) {
        return context.getBean(MeterRegistry.class)
                .get("jdbc.connections.max")
                .gauge()
                .getId()
                .getTags()
                .toString();
    }

    /** The one thing that no wrapper can allow is a cast to Hikari's own connection class. The manual gives this way round. */
    @Test
    void hikarisOwnConnectionCanBeUnwrapped() throws SQLException {
        try (ConfigurableApplicationContext context = start(Applications.Lazy.class, true)) {
            HikariDataSource pool = context.getBean(HikariDataSource.class);
            Connection connection = pool.getConnection();
            ((HikariPool) pool.getHikariPoolMXBean()).evictConnection(connection.unwrap(ProxyConnection.class));
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            connection.close();
        }
    }

    private static Map<String, Object> observe(ConfigurableApplicationContext context) throws Exception {
        Map<String, Object> seen = new TreeMap<>();
        DataSource source = context.getBean(DataSource.class);
        HikariDataSource pool = DataSourceUnwrapper.unwrap(source, HikariConfigMXBean.class, HikariDataSource.class);
        for (Applications.Witness witness :
                context.getBeansOfType(Applications.Witness.class).values()) {
            seen.put("its own view", witness.seen());
        }
        JdbcUse.of(source, pool).forEach((what, outcome) -> seen.put("JDBC " + what, outcome));
        await().until(() -> pool.getHikariPoolMXBean().getIdleConnections() == 2);

        for (String bean : context.getBeanDefinitionNames()) {
            Class<?> type = context.getType(bean);
            // A proxy's own class name is a known difference.
            seen.put("bean " + bean, type == null ? null : type.getName().replaceAll("\\$\\$.*|\\$Proxy\\d+", ""));
        }
        seen.put("beans that are pools", List.of(context.getBeanNamesForType(HikariDataSource.class)));
        seen.put("health", ConsumerApplication.get(context, "/actuator/health/db", "*/*"));
        seen.put(
                "configprops",
                ConsumerApplication.get(context, "/actuator/configprops/spring.datasource", "*/*")
                        .replaceAll("@\\w+|application-\\d+", ""));
        meters(context.getBean(MeterRegistry.class), seen);
        jmx(seen);
        try (Connection held = source.getConnection()) {
            DataSourcePoolMetadata metadata = new CompositeDataSourcePoolMetadataProvider(
                            context.getBeansOfType(DataSourcePoolMetadataProvider.class)
                                    .values())
                    .getDataSourcePoolMetadata(source);
            seen.put(
                    "pool metadata",
                    Arrays.asList(
                            metadata.getActive(),
                            metadata.getIdle(),
                            metadata.getMax(),
                            metadata.getMin(),
                            metadata.getUsage(),
                            metadata.getDefaultAutoCommit(),
                            held.isValid(1)));
        }
        seen.put("derived", derivedFrom(pool));
        // Spring Cloud breaks a subclass's pool on a refresh, with or without Pool Guard.
        Throwable refresh = catchThrowable(context.getBean(ContextRefresher.class)::refresh);
        seen.put(
                "after a refresh",
                List.of(
                        refresh == null,
                        catchThrowable(() -> source.getConnection().close()) == null));
        return seen;
    }

    private static void meters(MeterRegistry registry, Map<String, Object> seen) {
        for (Meter meter : registry.getMeters()) {
            String name = meter.getId().getName();
            // These appear when the collector first runs, and when a request has been answered.
            if (!name.startsWith("jvm.gc.") && !name.startsWith("http.")) {
                seen.put(
                        "meter " + name + meter.getId().getTags(),
                        name.startsWith("jdbc.") && meter instanceof Gauge gauge
                                ? gauge.value()
                                : meter.getId().getType());
            }
        }
    }

    private static void jmx(Map<String, Object> seen) throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            if (name.toString().matches("(?i).*(hikari|datasource).*")) {
                MBeanInfo info = server.getMBeanInfo(name);
                seen.put(
                        "JMX " + name,
                        Stream.concat(Arrays.stream(info.getAttributes()), Arrays.stream(info.getOperations()))
                                .map(MBeanFeatureInfo::getName)
                                .sorted()
                                .toList());
            }
        }
    }

    private static Object derivedFrom(DataSource source) {
        try {
            HikariDataSource derived =
                    (HikariDataSource) DataSourceBuilder.derivedFrom(source).build();
            return List.of(derived.getClass(), derived.getJdbcUrl(), derived.getUsername());
        } catch (RuntimeException e) {
            return e.getClass();
        }
    }
}
