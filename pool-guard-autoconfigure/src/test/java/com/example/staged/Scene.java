package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Http;
import com.example.support.Load;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.RiskChangedEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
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

    final Load innocent;
    private final ConfigurableApplicationContext context;
    private final List<Load> loads = new ArrayList<>();

    Scene(Database database, int poolSize, String... properties) {
        this.database = database;
        database.jdbc().execute("create table if not exists item (id bigint primary key, stock integer not null)");
        database.jdbc()
                .execute(
                        "insert into item select * from (select 1 a, 100 b union select 2, 100) v where a not in (select id from item)");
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
        await().atMost(Duration.ofSeconds(20))
                .until(() -> pool.getHikariPoolMXBean().getTotalConnections() >= pool.getMinimumIdle());
        innocent = tasks(10, () -> answered("/browse"));
    }

    /** With Hikari's own timeout of 30 s, so that no borrow has failed by when the cause is to be named. */
    static Scene patient(Database database, int poolSize, String... properties) {
        return new Scene(
                database,
                poolSize,
                Stream.concat(Stream.of("spring.datasource.hikari.connection-timeout=30000"), Stream.of(properties))
                        .toArray(String[]::new));
    }

    /** The application as it is deployed again, with the properties of this fix pasted in. */
    static Scene withFix(Database database, int poolSize, Finding finding, String... before) throws IOException {

        return patient(
                database,
                poolSize,
                Stream.concat(Stream.of(before), Stream.of(Reports.pasted(finding)))
                        .toArray(String[]::new));
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    PoolReport report() {
        return guard.report().pools().get("dataSource");
    }

    private void answered(String path) throws Exception {
        if (http().get(path).statusCode() != 200) {
            throw new IOException(path + " failed");
        }
    }

    Load billing(String method, double perSecond) {
        return tasks(perSecond, () -> answered("/billing/" + method));
    }

    /** Expects the pool to carry this load for five seconds, with no incident. */
    void expectToCarry(Load load) {
        Set<String> named = new HashSet<>();
        int until = innocent.completed() + 50;
        Reports.eventually(guard, 20, latest -> {
            Optional.ofNullable(latest.pools().get("dataSource").cause()).ifPresent(named::add);
            assertThat(innocent.completed()).isGreaterThan(until);
            assertThat(latest.pools().get("dataSource").risk()).isEqualTo(Risk.LOW);
        });
        assertThat(named).as(guard.report().toString()).isEmpty();
        assertThat(load.completed()).isPositive();
        assertThat(load.failures()).isEmpty();
    }

    /** Expects the incident to end, with the traffic that drains its queue never blamed. */
    void expectRecovery(String cause, int seconds) {
        Map<String, Object> named = new HashMap<>();
        int served = innocent.completed();
        Reports.eventually(guard, seconds, latest -> {
            PoolReport now = latest.pools().get("dataSource");
            Optional.ofNullable(now.cause()).ifPresent(id -> named.putIfAbsent(id, latest.findings()));
            assertThat(now.risk()).isEqualTo(Risk.LOW);
            assertThat(innocent.completed()).isGreaterThan(served);
        });
        named.remove(cause);
        assertThat(named).isEmpty();
        assertThat(guard.report().incidents()).extracting(Incident::cause).allMatch(cause::equals);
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
        Map<String, Object> named = new HashMap<>();
        Report report = Reports.eventually(guard, 10, latest -> {
            Optional.ofNullable(latest.pools().get("dataSource").cause())
                    .ifPresent(id -> named.putIfAbsent(id, latest.findings()));
            assertThat(latest.pools().get("dataSource").cause()).isEqualTo(cause);
            if (culprit != null) {
                assertThat(Reports.finding(latest, cause).culprit()).startsWith("com.example.staged." + culprit + "(");
            }
        });
        assertThat(named).containsOnlyKeys(cause);
        return Reports.finding(report, cause);
    }

    @Override
    public void close() {
        loads.forEach(Load::close);
        pool.close();
        context.close();
    }
}
