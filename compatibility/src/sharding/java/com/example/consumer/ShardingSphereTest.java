package com.example.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.apache.shardingsphere.driver.api.ShardingSphereDataSourceFactory;
import org.apache.shardingsphere.infra.algorithm.core.config.AlgorithmConfiguration;
import org.apache.shardingsphere.sharding.api.config.ShardingRuleConfiguration;
import org.apache.shardingsphere.sharding.api.config.rule.ShardingTableRuleConfiguration;
import org.apache.shardingsphere.sharding.api.config.strategy.sharding.StandardShardingStrategyConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;

class ShardingSphereTest {

    @Configuration(proxyBeanMethods = false)
    static class Sharded {

        @Bean
        @ConfigurationProperties("shards.ds0")
        HikariDataSource ds0() {
            return new HikariDataSource();
        }

        @Bean
        @ConfigurationProperties("shards.ds1")
        HikariDataSource ds1() {
            return new HikariDataSource();
        }

        @Bean
        @Primary
        DataSource dataSource(@Qualifier("ds0") DataSource ds0, @Qualifier("ds1") DataSource ds1) throws SQLException {
            return ShardingSphereDataSourceFactory.createDataSource(
                    Map.of("ds0", ds0, "ds1", ds1), List.of(byCustomer()), new Properties());
        }

        private static ShardingRuleConfiguration byCustomer() {
            ShardingTableRuleConfiguration orders = new ShardingTableRuleConfiguration("orders", "ds${0..1}.orders");
            orders.setDatabaseShardingStrategy(new StandardShardingStrategyConfiguration("customer", "parity"));
            Properties parity = new Properties();
            parity.setProperty("algorithm-expression", "ds${customer % 2}");
            ShardingRuleConfiguration rule = new ShardingRuleConfiguration();
            rule.getTables().add(orders);
            rule.getShardingAlgorithms().put("parity", new AlgorithmConfiguration("INLINE", parity));
            return rule;
        }
    }

    @Test
    void namesTheHotShardAndTheApplicationsOwnCode() throws IOException {
        try (EmbeddedPostgres cold = EmbeddedPostgres.start();
                EmbeddedPostgres hot = EmbeddedPostgres.start()) {
            for (EmbeddedPostgres server : List.of(cold, hot)) {
                new JdbcTemplate(server.getPostgresDatabase())
                        .execute("create table orders (customer int); insert into orders values (0), (1)");
            }
            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(PoolGuardAutoConfiguration.class))
                    .withUserConfiguration(Sharded.class)
                    .withPropertyValues(
                            "shards.ds0.jdbc-url=" + cold.getJdbcUrl("postgres", "postgres"),
                            "shards.ds1.jdbc-url=" + hot.getJdbcUrl("postgres", "postgres"),
                            "shards.ds0.username=postgres",
                            "shards.ds1.username=postgres",
                            "poolguard.shards.groups.orders=ds0,ds1",
                            "poolguard.budget.replicas=2")
                    .run(context -> {
                        JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                        PoolGuard guard = context.getBean(PoolGuard.class);
                        await().atMost(Duration.ofSeconds(60))
                                .pollInterval(Duration.ofMillis(10))
                                .untilAsserted(() -> {
                                    for (int i = 0; i < 12; i++) {
                                        jdbc.queryForList(
                                                "select customer, pg_sleep(0.01) from orders where customer = ?",
                                                i == 0 ? 0 : 1);
                                    }
                                    assertThat(guard.report().findings())
                                            .filteredOn(finding -> finding.id().equals("hot-shard"))
                                            .extracting(Finding::pool)
                                            .containsExactly("ds1");
                                });
                        assertThat(guard.report().budgets())
                                .extracting(Budget::perReplica, Budget::status)
                                .containsExactly(tuple(10, Budget.Status.FITS), tuple(10, Budget.Status.FITS));
                        assertThat(guard.pool("ds1").orElseThrow().callSites())
                                .extracting(PoolDetail.CallSite::site)
                                .anyMatch(site -> site != null
                                        && site.startsWith(getClass().getName()));
                    });
        }
    }
}
