package com.example.support;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A real PostgreSQL: in a container where Docker answers, and otherwise embedded. */
public final class Postgres implements AutoCloseable {

    public static final String PASSWORD = "s3cret-Pa55";

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final boolean DOCKER = DockerClientFactory.instance().isDockerAvailable();
    private static Postgres shared;

    private final String base;
    private final JdbcTemplate admin;
    private final AutoCloseable server;

    Postgres(String host, int port, AutoCloseable server) {
        this.base = "jdbc:postgresql://" + host + ":" + port + "/";
        this.admin = new JdbcTemplate(new DriverManagerDataSource(base + "postgres", "postgres", PASSWORD));
        this.server = server;
        // Ordinary roles must give a password, as they do in production.
        admin.execute(
                "copy (values ('local all all trust'), ('host all,replication postgres all trust'), ('host all all all scram-sha-256')) to '"
                        + admin.queryForObject("show hba_file", String.class) + "'; select pg_reload_conf()");
    }

    /** One roomy server for all tests that do not touch its limits; it ends with the JVM. */
    public static synchronized Postgres shared() {
        if (shared == null) {
            shared = start(Map.of(
                    "max_connections",
                    "400",
                    "shared_preload_libraries",
                    "pg_stat_statements",
                    "max_prepared_transactions",
                    "5"));
        }
        return shared;
    }

    /** Starts a server with PostgreSQL's defaults, but for these settings. */
    public static Postgres start(Map<String, String> settings) {
        if (DOCKER) {
            PostgreSQLContainer container = new PostgreSQLContainer("postgres:18-alpine")
                    .withUsername("postgres")
                    .withPassword(PASSWORD);
            List<String> command = new ArrayList<>(List.of("postgres", "-c", "fsync=off"));
            settings.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));
            container.withCommand(command.toArray(String[]::new)).start();
            return new Postgres(container.getHost(), container.getFirstMappedPort(), container);
        }
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setServerConfig("max_connections", "100")
                .setPGStartupWait(Duration.ofSeconds(60));
        settings.forEach(builder::setServerConfig);
        try {
            EmbeddedPostgres embedded = builder.start();
            return new Postgres("localhost", embedded.getPort(), embedded);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JdbcTemplate admin() {
        return admin;
    }

    /** Makes a database and a role of the same name that owns it. */
    public synchronized Database newDatabase() {
        String name = "app" + NAMES.incrementAndGet();
        admin.execute("create role " + name + " login password '" + PASSWORD + "'");
        admin.execute("create database " + name + " owner " + name);
        return new Database(
                base + name,
                name,
                PASSWORD,
                new JdbcTemplate(new DriverManagerDataSource(base + name, "postgres", PASSWORD)));
    }

    @Override
    public void close() throws Exception {
        server.close();
    }
}
