package com.example.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Severity;
import io.micrometer.core.instrument.MeterRegistry;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** Each of these has broken some other DataSource wrapper. */
class DropInTest {

    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration"
            })
    @TestConfiguration(proxyBeanMethods = false)
    static class Bare {}

    static ConfigurableApplicationContext start(Class<?> extra, String... properties) {
        return new SpringApplicationBuilder(Bare.class, extra)
                .run(Stream.concat(Stream.of("spring.data.jpa.repositories.enabled=false"), Stream.of(properties))
                        .map(property -> "--" + property)
                        .toArray(String[]::new));
    }

    /** Borrows ten times, and expects those to be counted once each, in the one pool that there is. */
    private static void assertCountedOnce(ApplicationContext context, String pool) {
        PoolGuard guard = context.getBean(PoolGuard.class);
        JdbcTemplate jdbc = new JdbcTemplate(context.getBean("dataSource", DataSource.class));
        Instant called = Instant.now();
        await().until(() -> Instant.parse(guard.report().time()).isAfter(called.plusMillis(50)));
        long before = borrows(guard, pool);
        IntStream.range(0, 10).forEach(i -> jdbc.execute("select 1"));
        await().untilAsserted(() -> assertThat(borrows(guard, pool)).isEqualTo(before + 10));
        assertThat(guard.report().pools()).containsOnlyKeys(pool);
    }

    private static long borrows(PoolGuard guard, String pool) {
        return guard.pool(pool)
                .map(detail -> detail.pool().littlesLaw())
                .map(law -> Math.round(law.borrowsPerSecond() * law.windowSeconds()))
                .orElse(0L);
    }

    @Test
    void anOrdinaryApplicationWithInjectionByConcreteType() throws Exception {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
        ConsumerApplication.main(new String[0]);
    }

    @Test
    void springCloudRefreshAndTheActuatorsOtherEndpoints() {
        try (ConfigurableApplicationContext context = start(
                Bare.class,
                "spring.datasource.hikari.pool-name=named",
                "management.endpoints.web.exposure.include=*")) {
            assertCountedOnce(context, "dataSource");
            context.getBean(ContextRefresher.class).refresh();
            assertCountedOnce(context, "dataSource");
            assertThat(ConsumerApplication.get(context, "/actuator/configprops/spring.datasource.hikari", "*/*"))
                    .contains("maximumPoolSize")
                    .doesNotContain("Cannot serialize");
            assertThat(ConsumerApplication.get(context, "/actuator/configprops/poolguard", "*/*"))
                    .contains("targetWaiting");
            assertThat(ConsumerApplication.get(context, "/actuator/prometheus", "*/*"))
                    .contains("hikaricp_connections_usage", "jdbc_connections_max", "poolguard_risk");
            assertThat(ConsumerApplication.get(context, "/actuator/health", "*/*"))
                    .contains("UP");
        }
    }

    static class Refreshable {

        @Bean
        @RefreshScope
        HikariDataSource dataSource() {
            return h2();
        }
    }

    @Test
    void aRefreshScopedPoolIsReplacedUnderItsName() throws SQLException {
        try (ConfigurableApplicationContext context = start(Refreshable.class)) {
            assertCountedOnce(context, "dataSource");
            HikariDataSource first = context.getBean("scopedTarget.dataSource", HikariDataSource.class);
            context.getBean(ContextRefresher.class).refresh();
            assertThat(first.isClosed()).isTrue();
            await().until(() -> borrows(context.getBean(PoolGuard.class), "dataSource") == 0);
            assertCountedOnce(context, "dataSource");
        }
    }

    static class LazyHandles {

        @Bean
        HikariDataSource physical() {
            return h2();
        }

        @Bean
        @Primary
        DataSource dataSource(HikariDataSource physical) {
            return new LazyConnectionDataSourceProxy(physical);
        }
    }

    @Test
    void aLazyHandleIsNoBorrow() throws SQLException {
        for (String pool : List.of("physical", "dataSource")) {
            boolean byProperty = pool.equals("dataSource");
            try (ConfigurableApplicationContext context = byProperty
                            ? start(Bare.class, "spring.datasource.connection-fetch=lazy")
                            : start(LazyHandles.class);
                    Connection handle =
                            context.getBean("dataSource", DataSource.class).getConnection()) {
                assertCountedOnce(context, pool);
                // The property exists from Boot 4.1.
                boolean lazy = !byProperty || SpringBootVersion.getVersion().compareTo("4.1") >= 0;
                assertThat(context.getBean(PoolGuard.class)
                                .pool(pool)
                                .orElseThrow()
                                .holders())
                        .hasSize(lazy ? 0 : 1);
                assertThat(handle.isClosed()).isFalse();
            }
        }
    }

    @Test
    void lazyInitialisation() {
        try (ConfigurableApplicationContext context = start(Bare.class, "spring.main.lazy-initialization=true")) {
            assertCountedOnce(context, "dataSource");
            assertThat(ConsumerApplication.get(context, "/actuator/prometheus", "*/*"))
                    .contains("poolguard_risk");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"flyway", "liquibase"})
    void migrationsRunAndRaiseNothing(String tool) {
        try (ConfigurableApplicationContext context =
                start(Bare.class, "spring." + tool + ".enabled=true", "spring.liquibase.change-log=db/changelog.sql")) {
            assertThat(context.getBean(JdbcTemplate.class)
                            .queryForObject("select count(*) from migrated", Integer.class))
                    .isZero();
            assertCountedOnce(context, "dataSource");
            assertThat(context.getBean(PoolGuard.class).report().findings())
                    .allMatch(finding ->
                            finding.severity() == Severity.INFO && !finding.id().startsWith("nested"));
        }
    }

    static class AlsoProxied implements BeanPostProcessor {

        static final AtomicInteger QUERIES = new AtomicInteger();

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof DataSource source
                    ? ProxyDataSourceBuilder.create(source)
                            .afterQuery((execution, queries) -> QUERIES.incrementAndGet())
                            .build()
                    : bean;
        }
    }

    @Test
    void anotherWrapperOnTheSamePool() {
        try (ConfigurableApplicationContext context = start(AlsoProxied.class)) {
            assertCountedOnce(context, "dataSource");
            assertThat(AlsoProxied.QUERIES).hasValue(10);
        }
    }

    @Test
    void datasourceMicrometerOnTheSamePool() {
        try (ConfigurableApplicationContext context = start(Bare.class, "jdbc.datasource-proxy.enabled=true")) {
            assertCountedOnce(context, "dataSource");
            assertThat(context.getBean(MeterRegistry.class)
                            .get("jdbc.query")
                            .timer()
                            .count())
                    .isEqualTo(10);
            assertThat(ConsumerApplication.get(context, "/actuator/prometheus", "*/*"))
                    .contains("hikaricp_connections_usage", "poolguard_risk");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void jmxExport(boolean hikariRegisters) throws Exception {
        try (ConfigurableApplicationContext context = start(
                Bare.class,
                "spring.main.web-application-type=none",
                "spring.jmx.enabled=true",
                "spring.datasource.hikari.pool-name=jmx",
                "management.endpoints.jmx.exposure.include=poolguard",
                "spring.datasource.hikari.register-mbeans=" + hikariRegisters)) {
            assertCountedOnce(context, "dataSource");
            assertThat(ManagementFactory.getPlatformMBeanServer()
                            .getAttribute(
                                    new ObjectName(
                                            hikariRegisters
                                                    ? "com.zaxxer.hikari:type=PoolConfig (jmx)"
                                                    : "com.zaxxer.hikari:name=dataSource,type=HikariDataSource"),
                                    "MaximumPoolSize"))
                    .isEqualTo(10);
            assertThat(ManagementFactory.getPlatformMBeanServer()
                            .invoke(
                                    new ObjectName("org.springframework.boot:type=Endpoint,name=Poolguard"),
                                    "report",
                                    new Object[0],
                                    new String[0]))
                    .asString()
                    .contains("borrowsPerSecond");
        }
    }

    @Test
    void copyIdentityAndPasswordRotationOnPostgres() throws Exception {
        try (EmbeddedPostgres server = EmbeddedPostgres.start()) {
            JdbcTemplate admin = new JdbcTemplate(server.getPostgresDatabase());
            admin.execute(
                    "copy (values ('host all postgres all trust'), ('host all all all scram-sha-256')) to '"
                            + admin.queryForObject("show hba_file", String.class)
                            + "'; select pg_reload_conf(); create role app login password 'second'; create table copied (n int); grant all on copied to app");
            try (ConfigurableApplicationContext context = start(
                    Bare.class,
                    "spring.datasource.url=jdbc:postgresql://localhost:" + server.getPort() + "/postgres",
                    "spring.datasource.username=app",
                    "spring.datasource.password=first",
                    "poolguard.budget.replicas=1")) {
                PoolGuard guard = context.getBean(PoolGuard.class);
                await().untilAsserted(() ->
                        assertThat(guard.report().budgets().get(0).reason()).contains("credentials"));
                HikariDataSource pool = context.getBean(HikariDataSource.class);
                pool.setPassword("second");
                pool.getConnection().close();
                admin.execute("alter role app password 'third'");
                pool.setPassword("third");
                pool.getHikariPoolMXBean().softEvictConnections();
                try (Connection connection = pool.getConnection();
                        PreparedStatement statement = connection.prepareStatement("select count(*) from copied")) {
                    assertThat(connection
                                    .unwrap(PGConnection.class)
                                    .getCopyAPI()
                                    .copyIn("copy copied from stdin", new StringReader("1\n2\n")))
                            .isEqualTo(2);
                    assertThat(statement.getConnection()).isSameAs(connection);
                    assertThat(statement.executeQuery().getStatement()).isSameAs(statement);
                    assertThat(statement.getResultSet()).isSameAs(statement.getResultSet());
                }
                await().untilAsserted(() ->
                        assertThat(guard.report().budgets().get(0).status()).isEqualTo(Budget.Status.FITS));
            }
        }
    }

    @Test
    void aRestartedContextKeepsItsBooksAndLeavesNoThread() throws SQLException {
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        Callable<Boolean> noneOfOurs = () -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("poolguard") && !others.contains(thread));
        try (ConfigurableApplicationContext context = start(Bare.class, "spring.main.web-application-type=none");
                Connection held = context.getBean(DataSource.class).getConnection()) {
            assertCountedOnce(context, "dataSource");
            context.stop();
            await().atMost(Duration.ofSeconds(3)).until(noneOfOurs);
            context.start();
            assertCountedOnce(context, "dataSource");
            assertThat(context.getBean(PoolGuard.class)
                            .pool("dataSource")
                            .orElseThrow()
                            .holders())
                    .hasSize(1);
            assertThat(held.isValid(1)).isTrue();
        }
        await().atMost(Duration.ofSeconds(3)).until(noneOfOurs);
    }

    private static HikariDataSource h2() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
        return pool;
    }
}
