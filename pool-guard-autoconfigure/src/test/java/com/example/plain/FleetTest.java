package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.InstalledPostgres;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Program;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.ShardGroup;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

@Execution(ExecutionMode.CONCURRENT)
class FleetTest {

    @Test
    void aReplicaHasItsOwnBudgetWhichAFailoverFollows() throws Exception {
        try (Postgres primary = InstalledPostgres.start()) {
            Database database = primary.newDatabase();
            try (Program replica = InstalledPostgres.replicaOf(database.port());
                    Relay relay = new Relay(database.port())) {
                Contexts.guarded()
                        .withBean(
                                "writes",
                                HikariDataSource.class,
                                () -> database.onPort(relay.port()).pool(3))
                        .withBean(
                                "reads",
                                HikariDataSource.class,
                                () -> database.onPort(replica.port).pool(5))
                        .run(context -> {
                            PoolGuard guard = context.getBean(PoolGuard.class);
                            Reports.eventually(
                                    guard,
                                    10,
                                    report -> assertThat(report.budgets())
                                            .extracting(Budget::perReplica, Budget::usable)
                                            .containsExactly(tuple(5, 97), tuple(3, 97)));
                            try (Load load = Load.of(context.getBean("writes", DataSource.class), 5, "select 1")) {
                                await().until(() -> load.completed() > 0);
                                relay.redirect(replica.port);
                                relay.cutAll();
                                Reports.eventually(
                                        guard,
                                        40,
                                        report -> assertThat(report.budgets())
                                                .extracting(Budget::perReplica)
                                                .containsExactly(8));
                            }
                        });
            }
        }
    }

    @Test
    void countsTaggedInstancesThatShareAnAddressButNotTheContextsOfOneJvm() throws SQLException {
        Database database = Postgres.shared().newDatabase();
        ApplicationContextRunner instance = Contexts.on(database)
                .withPropertyValues(
                        "spring.application.name=shop",
                        "poolguard.tag-connections=true",
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "poolguard.budget.replicas=1",
                        "poolguard.budget.surge=0")
                .withUserConfiguration(FillsAtStart.class);
        try (Connection second = database.connect();
                Connection third = database.connect()) {
            second.setClientInfo("ApplicationName", "shop@poolguard-2");
            third.setClientInfo("ApplicationName", "shop@poolguard-3");
            instance.run(first ->
                    instance.run(beside -> Reports.eventually(beside.getBean(PoolGuard.class), 10, report -> {
                        assertThat(report.budgets().get(0))
                                .extracting(Budget::replicas, Budget::replicasSource, Budget::observed, Budget::status)
                                .containsExactly(
                                        3,
                                        Budget.ReplicasSource.OBSERVED,
                                        new Budget.ObservedReplicas(3, false),
                                        Budget.Status.UNKNOWN);
                        assertThat(Reports.alarms(report)).containsExactly("replicas-above-configured");
                    })));
        }
    }

    static class FillsAtStart {

        FillsAtStart(HikariDataSource pool) throws SQLException {
            pool.getConnection().close();
            await().until(() -> pool.getHikariPoolMXBean().getTotalConnections() == 2);
        }
    }

    @Test
    void neverOverwritesTheUsersOwnApplicationName() {
        Contexts.on(Postgres.shared().newDatabase())
                .withPropertyValues(
                        "poolguard.tag-connections=true",
                        "spring.datasource.hikari.data-source-properties.ApplicationName=mine")
                .run(context -> assertThat(new JdbcTemplate(context.getBean(DataSource.class))
                                .queryForObject("show application_name", String.class))
                        .isEqualTo("mine"));
    }

    @Test
    void findsRoutingTargetsWithoutTouchingTheRouter() {
        HikariDataSource bean = Contexts.h2().pool(2);
        HikariDataSource hidden = Contexts.h2().pool(3);
        Map<Object, Object> targets = new HashMap<>(Map.of("eu/west", hidden));
        ThreadLocal<String> tenant = new ThreadLocal<>();
        AbstractRoutingDataSource router = Contexts.router(targets, tenant::get);
        Contexts.guarded()
                .withBean("main", HikariDataSource.class, () -> bean)
                .withBean("router", DataSource.class, () -> router)
                .run(context -> {
                    PoolGuard guard = context.getBean(PoolGuard.class);
                    assertThat(context.getBean("router")).isSameAs(router);
                    assertThat(guard.report().pools().get("router.eu_west").note())
                            .contains("poolGuard.watch");
                    assertThat(hidden.getHikariPoolMXBean()).as("started").isNull();

                    HikariDataSource late = Contexts.h2().pool(4);
                    HikariDataSource watched = guard.watch("late", late);
                    assertThat(List.of(guard.watch("late", late), guard.watch("again", watched)))
                            .allMatch(pool -> pool == watched);
                    watched.getConnection().close();
                    targets.putAll(Map.of(
                            "late",
                            watched,
                            "main",
                            context.getBean("main"),
                            "later",
                            Contexts.h2().pool(5)));
                    router.afterPropertiesSet();
                    hidden.close();
                    Reports.eventually(
                            guard,
                            10,
                            report -> assertThat(report.pools()).containsOnlyKeys("main", "late", "router.later"));
                    assertThat(guard.pool("late").orElseThrow().callSites())
                            .as("the borrow made at once")
                            .hasSize(1);
                });
    }

    @Test
    void namesTheHotOneOfTwoServers() throws Exception {
        try (Postgres other = Postgres.start(Map.of())) {
            ThreadLocal<String> shard = new ThreadLocal<>();
            try (HikariDataSource cold = Postgres.shared().newDatabase().pool(8);
                    HikariDataSource hot = other.newDatabase().pool(8)) {
                Contexts.guarded()
                        .withBean(
                                "orders",
                                DataSource.class,
                                () -> Contexts.router(Map.of("0", cold, "1", hot), shard::get))
                        .withPropertyValues("poolguard.shards.groups.orders=orders.*", "poolguard.budget.replicas=4")
                        .run(context -> {
                            JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                            AtomicInteger key = new AtomicInteger();
                            try (Load load = new Load(40, () -> {
                                shard.set(key.incrementAndGet() % 12 == 0 ? "0" : "1");
                                jdbc.execute("select pg_sleep(0.08)");
                            })) {
                                Reports.eventually(context.getBean(PoolGuard.class), 30, report -> {
                                    assertThat(Reports.alarms(report)).containsExactly("hot-shard");
                                    assertThat(Reports.finding(report, "hot-shard")
                                                    .pool())
                                            .isEqualTo("orders.1");
                                    assertThat(report.shards().get(0))
                                            .extracting(
                                                    ShardGroup::largestPoolThatFits, ShardGroup::workersToUseAllShards)
                                            .containsExactly(24, 16);
                                });
                                assertThat(load.failures()).isEmpty();
                            }
                        });
            }
        }
    }

    @Test
    void anExceededBudgetCanStopStartUpButAnUnknownOneCannot() throws IOException {
        Database database = Postgres.shared().newDatabase();
        String[] tooMany = {"poolguard.budget.on-exceeded=FAIL", "poolguard.budget.replicas=50"};
        Contexts.on(database)
                .withPropertyValues(tooMany)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageStartingWith("50 replicas x 10 connections = 500, and localhost:" + database.port()
                                + " allows 397"));
        Contexts.on(database)
                .withPropertyValues(tooMany[0], "spring.datasource.hikari.maximum-pool-size=999")
                .run(context -> assertThat(context).hasNotFailed());
        try (Relay relay = new Relay(database.port())) {
            relay.mode(Relay.Mode.SILENT);
            Contexts.on(database.onPort(relay.port()))
                    .withPropertyValues(tooMany)
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }
}
