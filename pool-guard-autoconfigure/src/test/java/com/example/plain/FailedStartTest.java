package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Database;
import com.example.support.Postgres;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** When start-up dies on a pool there is no endpoint, so the failure must tell. */
class FailedStartTest {
    private final Database database = Postgres.shared().newDatabase();

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, PoolGuardAutoConfiguration.class})
    static class Migrating {
        @Bean(initMethod = "migrate")
        Flyway flyway(DataSource pool) {
            return Flyway.configure()
                    .dataSource(pool)
                    .locations("classpath:migrations")
                    .load();
        }
    }

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, PoolGuardAutoConfiguration.class})
    static class Reading {
        Reading(DataSource pool) {
            new JdbcTemplate(pool).execute("select 1");
        }
    }

    private void start(Class<?> application, String size) {
        new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .properties(database.properties())
                .properties("spring.datasource.hikari.connection-timeout=500", size)
                .run()
                .close();
    }

    private String failureOf(Class<?> application, String size) {
        return org.assertj.core.util.Throwables.getStackTrace(
                org.assertj.core.api.Assertions.catchThrowable(() -> start(application, size)));
    }

    @Test
    void aMigrationNeedsMoreConnectionsThanThereAre() {
        String failure = failureOf(Migrating.class, "spring.datasource.hikari.maximum-pool-size=1");
        assertThat(failure)
                .contains("nested-acquisition: One thread holds the only connection", "Flyway")
                .doesNotContain("/actuator/poolguard");

        Matcher advice = Pattern.compile("spring.datasource.hikari.maximum-pool-size=\\d+")
                .matcher(failure);
        assertThat(advice.find()).isTrue();
        start(Migrating.class, advice.group());
        assertThat(database.jdbc().queryForObject("select count(*) from migrated", Integer.class))
                .isZero();
    }

    @Test
    void theServerHasNoRoom() throws SQLException {
        database.admin().execute("alter role " + database.user() + " connection limit 1");
        try (Connection other = database.connect()) {
            assertThat(failureOf(Reading.class, "spring.datasource.hikari.maximum-pool-size=7"))
                    .contains("server-connections-exhausted", "'dataSource' (7 on localhost:" + database.port());
            assertThat(other.isValid(1)).isTrue();
        }
    }
}
