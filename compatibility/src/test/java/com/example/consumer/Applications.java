package com.example.consumer;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.aop.framework.autoproxy.BeanNameAutoProxyCreator;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Ways in which applications declare and reach their pool. Each has a primary DataSource. */
final class Applications {

    private Applications() {}

    /** What an application has seen for itself, for the comparison. */
    interface Witness {
        Object seen() throws Exception;
    }

    private static <T extends HikariDataSource> T configure(T pool, Environment environment) {
        pool.setJdbcUrl(environment.getProperty("spring.datasource.url"));
        pool.setUsername(environment.getProperty("spring.datasource.username"));
        pool.setPoolName("main");
        pool.setMaximumPoolSize(2);
        pool.setConnectionTimeout(1000);
        return pool;
    }

    /** Boot's own pool, which nothing uses until the meters are bound. */
    static class Lazy {}

    static class StartedEarly implements BeanPostProcessor, Ordered {
        @Override
        public int getOrder() {
            return 10;
        }

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean instanceof DataSource source) {
                new JdbcTemplate(source).execute("select 1");
            }
            return bean;
        }
    }

    static class StartedByItsConstructor {
        @Bean
        HikariDataSource dataSource(Environment environment) {
            return new HikariDataSource(configure(new HikariDataSource(), environment));
        }
    }

    static class Derived {
        @Bean(defaultCandidate = false)
        @ConfigurationProperties("derived")
        DataSource derived(DataSource dataSource) {
            return DataSourceBuilder.derivedFrom(dataSource).build();
        }
    }

    static class Reconfigured {
        @Bean
        Witness witness(HikariDataSource pool) {
            HikariConfig changed = new HikariConfig();
            pool.copyStateTo(changed);
            changed.setConnectionInitSql("set application_name to 'copied'");
            changed.copyStateTo(pool);
            return () -> new JdbcTemplate(pool).queryForObject("show application_name", String.class);
        }
    }

    static class WithPrivateCallbacks extends HikariDataSource {
        static final Set<String> CALLED = ConcurrentHashMap.newKeySet();

        @Scheduled(fixedDelay = 50)
        private void onSchedule() {
            CALLED.add("scheduled " + getPoolName());
        }

        @EventListener(ApplicationReadyEvent.class)
        private void onReady() {
            CALLED.add("ready " + getPoolName());
        }
    }

    @EnableScheduling
    static class PrivateCallbacks {
        @Bean
        WithPrivateCallbacks dataSource(Environment environment) {
            WithPrivateCallbacks.CALLED.clear();
            return configure(new WithPrivateCallbacks(), environment);
        }

        @Bean
        Witness witness() {
            return () -> new TreeSet<>(await().until(() -> WithPrivateCallbacks.CALLED, called -> called.size() == 2));
        }
    }

    static class WithPublicField extends HikariDataSource {
        public String region = "eu";
    }

    static class PublicField {
        @Bean
        WithPublicField dataSource(Environment environment) {
            return configure(new WithPublicField(), environment);
        }

        @Bean
        Witness witness(WithPublicField pool) {
            return () -> pool.region;
        }
    }

    static class OwnPassword {
        @Bean
        HikariDataSource dataSource(Environment environment) {
            return configure(
                    new HikariDataSource() {
                        private final String token = "token";

                        @Override
                        public String getPassword() {
                            return token;
                        }
                    },
                    environment);
        }
    }

    static class BoundSubclass extends OwnPassword {
        @Bean
        @Override
        @ConfigurationProperties("spring.datasource.hikari")
        HikariDataSource dataSource(Environment environment) {
            return super.dataSource(environment);
        }
    }

    interface TenantConnection extends Connection {}

    static class WithOwnConnections extends HikariDataSource {
        @Override
        public TenantConnection getConnection() throws SQLException {
            Connection pooled = super.getConnection();
            return (TenantConnection) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {TenantConnection.class},
                    (proxy, method, arguments) -> AopUtils.invokeJoinpointUsingReflection(pooled, method, arguments));
        }
    }

    static class OwnConnections {
        @Bean
        WithOwnConnections dataSource(Environment environment) {
            return configure(new WithOwnConnections(), environment);
        }

        @Bean
        Witness witness(WithOwnConnections pool) {
            return () -> {
                try (TenantConnection connection = pool.getConnection()) {
                    return connection.isValid(1);
                }
            };
        }
    }

    /** As an aspect on the DataSource would leave it. */
    static class AlreadyProxied {
        @Bean
        static BeanNameAutoProxyCreator aspects() {
            BeanNameAutoProxyCreator aspects = new BeanNameAutoProxyCreator();
            aspects.setBeanNames("dataSource");
            aspects.setProxyTargetClass(true);
            aspects.setOrder(Ordered.HIGHEST_PRECEDENCE);
            return aspects;
        }
    }

    static class Circular {
        static class Rotator {
            @Autowired
            DataSource pool;
        }

        @Bean
        HikariDataSource dataSource(Environment environment) {
            return configure(
                    new HikariDataSource() {
                        @Autowired
                        public void rotatedBy(Rotator rotator) {}
                    },
                    environment);
        }

        @Bean
        Rotator rotator() {
            return new Rotator();
        }
    }

    static class Routed {
        @Bean
        HikariDataSource target(Environment environment) {
            return configure(new HikariDataSource(), environment);
        }

        @Bean
        @Primary
        DataSource dataSource(HikariDataSource target) {
            AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return "only";
                }
            };
            router.setTargetDataSources(Map.of("only", target));
            return router;
        }
    }
}
