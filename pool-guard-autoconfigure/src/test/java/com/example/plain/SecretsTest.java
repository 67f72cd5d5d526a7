package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.internal.actuate.PoolGuardWebExtension;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.env.MapPropertySource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import tools.jackson.databind.json.JsonMapper;

/** Plants a marker wherever the application's text can enter, and looks for it in everything that Pool Guard gives out. */
@Isolated
@ExtendWith(OutputCaptureExtension.class)
class SecretsTest {

    private static final String MARKER = "zq7x3k";
    private static final List<String> NOISE =
            List.of(MARKER, MARKER, "@", "/", ":", "?", "=", "&", ";", ",", " ", "1", "(", ".");

    private final Random random = new Random(11);

    private record Tenant(String name, String password) {}

    private String secret() {
        return noise() + MARKER + noise();
    }

    private String noise() {
        return random.ints(random.nextInt(4), 0, NOISE.size())
                .mapToObj(NOISE::get)
                .collect(Collectors.joining());
    }

    private String pick(int index, String... forms) {
        return forms[index % forms.length];
    }

    private Object key(int i) {
        return switch (i % 4) {
            case 0 -> new Tenant("t" + i, secret());
            case 1 -> "jdbc:postgresql://127.0.0.1/t" + i + "?password=" + secret();
            case 2 -> "t" + i + ":" + secret();
            default -> List.of(i, secret());
        };
    }

    private String statement(int i) {
        return pick(
                i,
                "SET app.email = \"" + MARKER + "@example.com\"",
                "SET app.key TO " + MARKER,
                "ALTER USER u IDENTIFIED BY " + MARKER,
                "select 1; set app.key to " + MARKER,
                "/* " + MARKER + " */ select '" + secret() + "'",
                "select 1 where current_user = \"" + MARKER + "@example.com\"",
                "set role " + MARKER,
                "create user u password " + MARKER);
    }

    private String threadName(int i) {
        return pick(i, "GET /reset?token=", "worker-1 user ", "mail-to-", "https://example.com/", "job=") + secret()
                + "@" + i;
    }

    private static void useAndLeak(DataSource pool, String statement) {
        try {
            pool.getConnection().createStatement().execute(statement);
        } catch (SQLException invalid) {
            // A statement that fails is still the last one run.
        }
    }

    @Test
    void noOutputHoldsTheMarker(CapturedOutput log) throws Exception {
        Database database = Postgres.shared().newDatabase();
        Map<Object, Object> targets = new HashMap<>();
        IntStream.range(0, 20).forEach(i -> targets.put(key(i), Contexts.h2().pool(1)));
        Logger logger = (Logger) LoggerFactory.getLogger("io.github.poolguard");
        logger.setLevel(Level.DEBUG);
        try (Relay refusing = new Relay(database.port())) {
            refusing.mode(Relay.Mode.REFUSING);
            Contexts.guarded()
                    .withBean(
                            "main",
                            HikariDataSource.class,
                            () -> database.at(database.url() + "?ApplicationName=shop;password=" + MARKER)
                                    .pool(20))
                    .withBean("router", DataSource.class, () -> Contexts.router(targets, () -> null))
                    .withBean("failing", DataSource.class, () -> new DelegatingDataSource() {
                        @Override
                        public DataSource getTargetDataSource() {
                            throw new UnsupportedOperationException(MARKER, new IOException(MARKER));
                        }

                        @Override
                        public void afterPropertiesSet() {}
                    })
                    .withInitializer(context -> context.addApplicationListener(event -> {
                        if (event instanceof PayloadApplicationEvent<?>) {
                            throw new IllegalStateException(MARKER);
                        }
                    }))
                    .withInitializer(context -> context.getEnvironment()
                            .getPropertySources()
                            .addFirst(new MapPropertySource(
                                    "typed",
                                    Map.of(
                                            "poolguard.budget.servers[postgres://app:" + MARKER + "@db/shop].replicas",
                                            2,
                                            "poolguard.pgbouncer.pasword",
                                            MARKER))))
                    .run(context -> {
                        PoolGuard guard = context.getBean(PoolGuard.class);
                        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
                        context.getBean(MeterBinder.class).bindTo(meters);
                        for (Database wrong : List.of(
                                new Database(database.url(), database.user(), MARKER, null),
                                database.at(database.url() + ";password=" + MARKER),
                                database.at(database.onPort(refusing.port()).url() + "?password=" + MARKER),
                                database.at("jdbc:unknown://app:ab@" + MARKER + "/x==@127.0.0.1/db"))) {
                            guard.watch(wrong.url(), wrong.pool(1));
                        }
                        guard.watch(
                                "postgres://app:" + MARKER + "@127.0.0.1/shop",
                                Contexts.h2().pool(1));
                        DataSource main = context.getBean("main", DataSource.class);
                        for (int i = 0; i < 16; i++) {
                            String statement = statement(i);
                            Thread thread = new Thread(() -> useAndLeak(main, statement), threadName(i));
                            thread.start();
                            thread.join();
                        }
                        Report report = Reports.eventually(guard, 30, latest -> {
                            assertThat(latest.pools()).hasSize(26);
                            assertThat(Reports.alarms(latest)).contains("connection-leak", "setting-ignored");
                            assertThat(latest.budgets())
                                    .anyMatch(budget -> budget.connected() != null
                                            && budget.connected().size() > 0);
                        });
                        List<Object> details = report.pools().keySet().stream()
                                .<Object>flatMap(name -> guard.pool(name).stream())
                                .toList();
                        assertThat(guard.pool("main").orElseThrow().holders()).hasSize(16);
                        assertThat(JsonMapper.shared().writeValueAsString(List.of(report, details)))
                                .doesNotContainIgnoringCase(MARKER);
                        assertThat(new PoolGuardWebExtension(guard).page()).doesNotContainIgnoringCase(MARKER);
                        assertThat(meters.scrape()).contains("router.key-20").doesNotContainIgnoringCase(MARKER);
                        await().untilAsserted(() -> assertThat(log)
                                .contains(
                                        "The probe did not read the server at",
                                        "SQLState 28P01",
                                        "SQLState 3D000",
                                        "IllegalStateException"));
                    });
            assertThat(log.getAll()).doesNotContainIgnoringCase(MARKER).doesNotContain(Postgres.PASSWORD);
        } finally {
            logger.setLevel(Level.INFO);
        }
    }

    @Test
    void aLeakShowsTheNameThatItsThreadHadThenAndNotALaterTasks() {
        ExecutorService pooled = Executors.newSingleThreadExecutor(task -> new Thread(task, "worker-1"));
        Contexts.on(Contexts.h2()).run(context -> {
            pooled.submit(() -> useAndLeak(context.getBean(DataSource.class), "select 1"))
                    .get();
            pooled.submit(() -> Thread.currentThread().setName("another-task")).get();
            Reports.eventually(
                    context.getBean(PoolGuard.class),
                    15,
                    report -> assertThat(
                                    Reports.finding(report, "connection-leak").evidence())
                            .containsEntry("thread", "worker-1"));
        });
        pooled.shutdown();
    }
}
