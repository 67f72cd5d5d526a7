package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Http;
import com.example.support.Load;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.RiskChangedEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;

/** A running {@link Store} with default Pool Guard settings and a little innocent traffic. */
final class Scene implements AutoCloseable {

    final Database database;
    final PoolGuard guard;
    final Orders orders;
    final HikariDataSource pool;
    final List<RiskChangedEvent> events = new CopyOnWriteArrayList<>();

    private final ConfigurableApplicationContext context;
    private final List<Load> loads = new ArrayList<>();

    Scene(Database database, int poolSize, String... properties) {
        this.database = database;
        database.jdbc().execute("create table item (id bigint primary key, stock integer not null)");
        database.jdbc().execute("insert into item values (1, 100), (2, 100)");
        // One at a time: starting takes all of a core, which the running scenes need.
        synchronized (Scene.class) {
            context = new SpringApplicationBuilder(Store.class)
                    .properties(database.properties())
                    .properties(
                            "spring.datasource.hikari.maximum-pool-size=" + poolSize,
                            "spring.datasource.hikari.connection-timeout=4000",
                            "poolguard.budget.replicas=1",
                            "spring.task.execution.pool.core-size=30")
                    .properties(properties)
                    .run();
        }
        context.addApplicationListener(ApplicationListener.forPayload(event -> {
            if (event instanceof RiskChangedEvent change) {
                events.add(change);
            }
        }));
        guard = context.getBean(PoolGuard.class);
        orders = context.getBean(Orders.class);
        pool = context.getBean(HikariDataSource.class);
        await().until(() -> pool.getHikariPoolMXBean().getTotalConnections() == poolSize);
        requests("browse", 10);
    }

    Http http() {
        return Http.of(context);
    }

    void request(String method) throws Exception {
        http().get("/orders/" + method);
    }

    Load requests(String method, double perSecond) {
        return tasks(perSecond, () -> request(method));
    }

    Load tasks(double perSecond, Load.Task task) {
        Load load = new Load(perSecond, task);
        loads.add(load);
        return load;
    }

    /** Lets the present traffic run until it has been the calm past for a while. */
    void settle() {
        Reports.eventually(
                guard,
                20,
                report -> assertThat(
                                report.pools().get("dataSource").littlesLaw().windowSeconds())
                        .isGreaterThan(6));
    }

    /** Expects this cause and culprit within ten seconds, with no other cause named before it. */
    Finding expect(String cause, String culprit) {
        Set<String> named = new HashSet<>();
        Report report = Reports.eventually(guard, 10, latest -> {
            Optional.ofNullable(latest.pools().get("dataSource").cause()).ifPresent(named::add);
            assertThat(latest.pools().get("dataSource").cause()).isEqualTo(cause);
            if (culprit != null) {
                assertThat(Reports.finding(latest, cause).culprit()).startsWith("com.example.staged." + culprit + "(");
            }
        });
        assertThat(named).as(report.toString()).containsOnly(cause);
        return Reports.finding(report, cause);
    }

    @Override
    public void close() {
        loads.forEach(Load::close);
        pool.close();
        context.close();
    }
}
