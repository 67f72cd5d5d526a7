package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The probe gives up on a server that does not answer, however the pool reaches it. */
@Isolated
class SilentServersTest {

    private static HikariDataSource poolOf(String kind, Database database) {
        return switch (kind) {
            case "driver's data source" -> Contexts.poolOver(configure(new PGSimpleDataSource(), database));
            case "Spring's data source" -> Contexts.poolOver(database.jdbc().getDataSource());
            case "AWS wrapper" -> {
                HikariDataSource pool = database.at(
                                database.url().replace("jdbc:", "jdbc:aws-wrapper:") + "?wrapperPlugins=")
                        .pool(1);
                pool.setDriverClassName("software.amazon.jdbc.Driver");
                yield pool;
            }
            default -> database.at(database.url() + "?socketTimeout=0").pool(1);
        };
    }

    private static PGSimpleDataSource configure(PGSimpleDataSource source, Database database) {
        source.setUrl(database.url());
        source.setUser(database.user());
        source.setPassword(database.password());
        return source;
    }

    private static List<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("poolguard"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"URL", "driver's data source", "Spring's data source", "AWS wrapper"})
    void fourSilentServersNeitherDelayAFifthNorOutliveTheContext(String kind) throws IOException {
        Database database = Postgres.shared().newDatabase();
        List<Relay> silent = new ArrayList<>();
        List<Thread> others = threads();
        try {
            ApplicationContextRunner runner = Contexts.guarded().withPropertyValues("poolguard.budget.replicas=1");
            for (int i = 0; i < 4; i++) {
                Relay relay = new Relay(database.port());
                silent.add(relay);
                relay.mode(Relay.Mode.SILENT);
                runner = runner.withBean(
                        "silent" + i, HikariDataSource.class, () -> poolOf(kind, database.onPort(relay.port())));
            }
            runner.withBean("healthy", HikariDataSource.class, () -> poolOf(kind, database))
                    .run(context -> {
                        PoolGuard guard = context.getBean(PoolGuard.class);
                        Reports.eventually(
                                guard,
                                15,
                                report -> assertThat(report.budgets())
                                        .extracting(Budget::reason)
                                        .filteredOn("the server does not answer"::equals)
                                        .hasSize(4));
                        assertThat(guard.report().budgets())
                                .extracting(Budget::status)
                                .containsOnlyOnce(Budget.Status.FITS);
                        // The context is closed in the middle of the next attempts.
                        await().atMost(Duration.ofSeconds(15))
                                .pollInterval(Duration.ofMillis(10))
                                .until(() -> silent.get(0).accepted() > 1);
                    });
            await().untilAsserted(() -> assertThat(threads()).isSubsetOf(others));
        } finally {
            for (Relay relay : silent) {
                relay.close();
            }
        }
    }

    @Test
    void aDataSourceThatBlocksForGoodIsGivenUpAndKeepsOneThread() {
        Database database = Postgres.shared().newDatabase();
        CompletableFuture<Void> blocked = new CompletableFuture<>();
        AtomicInteger calls = new AtomicInteger();
        DataSource source = configure(
                new PGSimpleDataSource() {
                    @Override
                    public Connection getConnection() throws SQLException {
                        if (Thread.currentThread().getName().startsWith("poolguard")) {
                            calls.incrementAndGet();
                            blocked.join();
                        }
                        return super.getConnection();
                    }
                },
                database);
        Contexts.guarded()
                .withBean(HikariDataSource.class, () -> Contexts.poolOver(source))
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    Reports.eventually(
                            guard,
                            10,
                            report -> assertThat(report.budgets().get(0).reason())
                                    .contains("until the pool has a connection"));
                    assertThat(calls).hasValue(0);
                    try (Load load = Load.of(context.getBean(DataSource.class), 10, "select 1")) {
                        Reports.eventually(
                                guard,
                                15,
                                report -> assertThat(report.budgets().get(0).reason())
                                        .contains("does not answer"));
                        await().during(Duration.ofSeconds(5)).until(() -> calls.get() == 1);
                        blocked.complete(null);
                        Reports.eventually(
                                guard,
                                20,
                                report -> assertThat(report.budgets().get(0).usable())
                                        .isPositive());
                        assertThat(load.failures()).isEmpty();
                    }
                });
    }
}
