package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.PgBouncer;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The server that a pool reaches is not always the one that its URL spells. */
@Execution(ExecutionMode.CONCURRENT)
class WhichServerTest {

    @AutoClose
    private static Postgres small;

    @AutoClose
    private static Postgres smaller;

    /** The same name and password on both. */
    private static Database first;

    private static Database second;

    @BeforeAll
    static void start() {
        small = Postgres.start(Map.of("max_connections", "25"));
        smaller = Postgres.start(Map.of("max_connections", "23"));
        first = small.newDatabase();
        smaller.admin().execute("create role " + first.user() + " login password '" + first.password() + "'");
        smaller.admin().execute("create database " + first.user());
        second = first.onPort(smaller.newDatabase().port());
    }

    /** Goes to the port that a property names, as a cloud's connector goes to an instance. */
    public static class Connector extends SocketFactory {

        private final int port;

        public Connector(Properties settings) {
            port = Integer.parseInt(settings.getProperty("cloudSqlInstance"));
        }

        @Override
        public Socket createSocket() throws IOException {
            return new Socket(InetAddress.getLoopbackAddress(), port);
        }

        @Override
        public Socket createSocket(String host, int ignored) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int ignored) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(String host, int ignored, InetAddress from, int fromPort) throws IOException {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int ignored, InetAddress from, int fromPort) throws IOException {
            return createSocket();
        }
    }

    private static HikariDataSource ledTo(Database server, String property) {
        HikariDataSource pool = first.pool(4);
        pool.addDataSourceProperty(property, String.valueOf(server.port()));
        if (property.equals("portNumbers")) {
            pool.setJdbcUrl(null);
            pool.setDataSourceClassName("org.postgresql.ds.PGSimpleDataSource");
            pool.addDataSourceProperty("databaseName", first.user());
        } else {
            pool.addDataSourceProperty("socketFactory", Connector.class.getName());
        }
        return pool;
    }

    @ParameterizedTest
    @ValueSource(strings = {"cloudSqlInstance", "portNumbers"})
    void poolsWhoseServersDifferByAPropertyHaveABudgetEach(String property) {
        Contexts.until(
                Contexts.guarded()
                        .withBean("one", HikariDataSource.class, () -> ledTo(first, property))
                        .withBean("two", HikariDataSource.class, () -> ledTo(second, property)),
                report -> assertThat(report.budgets())
                        .extracting(Budget::pools, Budget::usable)
                        .containsExactlyInAnyOrder(tuple(List.of("one"), 22), tuple(List.of("two"), 20)));
    }

    @Test
    void aBalancedPoolIsSpreadOverItsHosts() throws IOException {
        Database balanced = first.at(
                        first.url().replace("/" + first.user(), ",localhost:" + second.port() + "/" + first.user()))
                .with("loadBalanceHosts=true");
        ApplicationContextRunner runner =
                Contexts.on(balanced).withPropertyValues("poolguard.budget.replicas=1", "poolguard.budget.surge=0");
        Report tooLarge = Contexts.until(
                runner.withPropertyValues("spring.datasource.hikari.maximum-pool-size=42"),
                report -> assertThat(report.budgets())
                        .extracting(Budget::usable, Budget::perReplica, Budget::spreadOver, Budget::status)
                        .containsExactly(
                                tuple(20, 21, 2, Budget.Status.EXCEEDED), tuple(22, 21, 2, Budget.Status.FITS)));
        Finding finding = Reports.finding(tooLarge, "budget-exceeded");
        assertThat(finding.summary()).contains("spread over 2 servers", "cut the pool to 40");
        Contexts.until(
                runner.withPropertyValues(Reports.pasted(finding))
                        .withPropertyValues("poolguard.budget.on-exceeded=fail"),
                report -> assertThat(report.budgets())
                        .extracting(Budget::status)
                        .containsExactly(Budget.Status.FITS, Budget.Status.FITS));
    }

    @ParameterizedTest
    @CsvSource({
        "p6spy, com.p6spy.engine.spy.P6SpyDriver",
        "otel, io.opentelemetry.instrumentation.jdbc.OpenTelemetryDriver",
        "aws-wrapper, software.amazon.jdbc.Driver"
    })
    void aWrappingDriverHidesNeitherAPoolerNorItsAbsence(String wrapper, String driver) throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (PgBouncer pooler = new PgBouncer(database, "pool_mode = transaction", "max_client_conn = 2000")) {
            Function<Database, ApplicationContextRunner> hundredReplicas =
                    target -> Contexts.on(target.wrapped(wrapper).with("wrapperPlugins="))
                            .withPropertyValues(
                                    "spring.datasource.driver-class-name=" + driver, "poolguard.budget.replicas=100")
                            .withPropertyValues(PgBouncer.CONSOLE);
            Contexts.until(
                    hundredReplicas.apply(pooler.database).withPropertyValues("poolguard.budget.on-exceeded=fail"),
                    report -> assertThat(report.budgets())
                            .extracting(Budget::scope, Budget::status)
                            .containsExactlyInAnyOrder(
                                    tuple(Budget.Scope.POOLER, Budget.Status.FITS),
                                    tuple(Budget.Scope.SERVER, Budget.Status.FITS)));
            Contexts.until(
                    hundredReplicas.apply(database),
                    report -> assertThat(report.budgets())
                            .extracting(Budget::scope, Budget::status)
                            .containsExactly(tuple(Budget.Scope.SERVER, Budget.Status.EXCEEDED)));
        }
    }

    /** The relay makes the server's id differ from the handshake's, as a proxy that does not pool does. */
    @ParameterizedTest
    @CsvSource({
        "poolguard.enabled=true, POOLER, UNKNOWN",
        "poolguard.budget.direct=true, SERVER, EXCEEDED",
        "poolguard.budget.servers.localhost.direct=true, SERVER, EXCEEDED"
    })
    void aProxyCanBeDeclaredNotToPool(String property, Budget.Scope scope, Budget.Status status) throws IOException {
        try (Relay relay = new Relay(first.port())) {
            relay.replace("pg_backend_pid() as pid", "1 as pid");
            Contexts.until(
                    Contexts.on(first.onPort(relay.port())).withPropertyValues("poolguard.budget.replicas=3", property),
                    report -> assertThat(report.budgets())
                            .extracting(Budget::scope, Budget::status)
                            .containsExactly(tuple(scope, status)));
        }
    }
}
