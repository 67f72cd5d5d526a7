package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.InstalledPostgres;
import com.example.support.MySql;
import com.example.support.PgBouncer;
import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.internal.database.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens real connections until one is refused, and compares the count with the reported limit. */
@Execution(ExecutionMode.CONCURRENT)
class ExactLimitsTest {

    private static void assertExact(
            Database database, Budget.Scope scope, Refusal refusal, int expected, String... properties) {
        Contexts.on(database)
                .withPropertyValues(properties)
                .withPropertyValues("poolguard.budget.replicas=1")
                .run(context -> Reports.eventually(
                        context.getBean(PoolGuard.class),
                        10,
                        report -> assertThat(Reports.budget(report, scope).usable())
                                .isEqualTo(expected)));
        // Retried, since the server frees the slot of a closed session a moment later.
        await().untilAsserted(() -> {
            List<Connection> opened = new ArrayList<>();
            Throwable refused = catchThrowable(() -> {
                while (opened.size() <= expected) {
                    opened.add(database.connect());
                }
            });
            for (Connection connection : opened) {
                connection.close();
            }
            assertThat(opened).hasSize(expected);
            assertThat(Refusal.of((SQLException) refused)).isEqualTo(refusal);
        });
    }

    private static void assertPostgresExact(Postgres server) {
        Database database = server.newDatabase();
        assertExact(database, Budget.Scope.SERVER, Refusal.SERVER_FULL, 9);
        database.admin().execute("alter database " + database.user() + " connection limit 6");
        assertExact(database, Budget.Scope.DATABASE, Refusal.DATABASE_FULL, 6);
        database.admin().execute("alter role " + database.user() + " connection limit 4");
        assertExact(database, Budget.Scope.ROLE, Refusal.ROLE_FULL, 4);
    }

    @Test
    void postgres18() throws Exception {
        try (Postgres server = Postgres.start(Map.of("max_connections", "14", "reserved_connections", "2"))) {
            assertPostgresExact(server);
        }
    }

    @Test
    void anOlderPostgres() throws Exception {
        try (Postgres server = InstalledPostgres.start("max_connections=12")) {
            assertPostgresExact(server);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void mySql(String driver) throws Exception {
        try (MySql server = new MySql("--max-connections=15", "--wait-timeout=100")) {
            Database database = server.newDatabase(driver);
            assertExact(database, Budget.Scope.SERVER, Refusal.SERVER_FULL, 15);
            database.admin().execute("alter user " + database.user() + " with max_user_connections 7");
            assertExact(database, Budget.Scope.ROLE, Refusal.ROLE_FULL, 7);
            Contexts.on(database)
                    .run(context -> Reports.eventually(
                            context.getBean(PoolGuard.class),
                            10,
                            report -> assertThat(Reports.finding(report, "connection-lifetime")
                                            .evidence())
                                    .containsEntry("serverCutsAfterMillis", 100_000L)));
        }
    }

    @Test
    void pgBouncer() throws Exception {
        try (PgBouncer pooler =
                new PgBouncer(Postgres.shared().newDatabase(), "pool_mode = transaction", "max_client_conn = 11")) {
            assertExact(pooler.database, Budget.Scope.POOLER, Refusal.POOLER_FULL, 11, PgBouncer.CONSOLE);
        }
    }
}
