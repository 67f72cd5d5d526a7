package com.example.shop;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** A throwaway PostgreSQL with an ordinary role, started unless {@code spring.datasource.url} is set. */
@Component
@ConditionalOnProperty(name = "spring.datasource.url", havingValue = "false", matchIfMissing = true)
class OwnDatabase implements JdbcConnectionDetails, AutoCloseable {

    private final EmbeddedPostgres server;

    OwnDatabase() throws IOException {
        server = EmbeddedPostgres.builder()
                .setServerConfig("max_connections", "100")
                .setServerConfig("shared_preload_libraries", "pg_stat_statements")
                .setRegisterShutdownHook(false)
                .start();
        administer("create role shop login; grant all on schema public to shop; create extension pg_stat_statements");
    }

    final void administer(String sql) {
        new JdbcTemplate(server.getPostgresDatabase()).execute(sql);
    }

    @Override
    public String getJdbcUrl() {
        return "jdbc:postgresql://localhost:" + server.getPort() + "/postgres?ApplicationName=shop";
    }

    @Override
    public String getUsername() {
        return "shop";
    }

    @Override
    public String getPassword() {
        return "";
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
