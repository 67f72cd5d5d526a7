package com.example.benchmarks;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** A shop on Tomcat and PostgreSQL, whose routes can be made to go wrong. An ordinary query takes 25 ms. */
final class FaultyShop implements AutoCloseable {
    static final int ROUTES = 200;

    private interface Action {
        void run() throws Exception;
    }

    volatile long partnerMillis = 20;
    volatile double rowSeconds = 0.005;
    volatile double firstShardSeconds = 0.025;
    volatile boolean leaking;

    private final ExecutorService threads = Executors.newCachedThreadPool(new CustomizableThreadFactory("job-"));
    private final HttpServer partner =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 500);
    private final AtomicInteger exports = new AtomicInteger();
    private final List<DataSource> pools = new ArrayList<>();
    private final ConfigurableApplicationContext context;
    private final String url;

    FaultyShop(Remedy remedy, String url, int shards) throws IOException {
        this.url = url;
        partner.setExecutor(threads);
        partner.createContext("/", exchange -> {
            NullDriver.pause(partnerMillis * 1_000_000);
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        partner.start();
        context = Boot.application(remedy == Remedy.POOL_GUARD, url)
                .web(WebApplicationType.SERVLET)
                .properties(
                        "poolguard.protection.enabled=true",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=health",
                        "logging.level.root=off")
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(RouterFunction.class, this::routes);
                    IntStream.range(0, shards)
                            .forEach(i ->
                                    beans.registerBean("shard" + i, HikariDataSource.class, () -> remedy.pool(url)));
                })
                .run();
        context.getBeansOfType(HikariDataSource.class).forEach((name, pool) -> pools.add(remedy.around(name, pool)));
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** From a session of its own, for a minute or until that is ended. */
    void lockStock() {
        threads.execute(() -> answer(() -> {
            try (Connection session = DriverManager.getConnection(url)) {
                session.createStatement().execute("begin; lock table stock; select pg_sleep(60); commit");
            }
        }));
    }

    private RouterFunction<ServerResponse> routes() {
        Map<String, Action> actions = new LinkedHashMap<>();
        actions.put("/pay", this::pay);
        actions.put("/restock", () -> query(0, "update stock set n = n + 1; select pg_sleep(" + rowSeconds + ")"));
        IntStream.range(0, 4)
                .forEach(i -> actions.put("/stock" + i, () -> query(0, "select n, pg_sleep(0.005) from stock")));
        actions.put("/export", this::export);
        actions.put("/refund", this::refund);
        actions.put("/report", () -> query(0, 1.5));
        actions.put(
                "/reprice",
                () -> IntStream.range(0, 250).forEach(_ -> threads.execute(() -> answer(() -> query(0, 0.2)))));
        RouterFunctions.Builder routes = RouterFunctions.route();
        routes.GET("/shards/{n}", request -> {
            int shard = Integer.parseInt(request.pathVariable("n"));
            return answer(() -> query(shard, shard == 0 ? firstShardSeconds : 0.025));
        });
        IntStream.range(0, ROUTES).forEach(i -> actions.put("/page" + i, () -> query(0, 0.025)));
        actions.forEach((path, action) -> routes.GET(path, _ -> answer(action)));
        return routes.build();
    }

    private static ServerResponse answer(Action action) {
        try {
            action.run();
            return ServerResponse.ok().build();
        } catch (Exception e) {
            return ServerResponse.status(503).build();
        }
    }

    private void query(int shard, double seconds) throws SQLException {
        query(shard, "select pg_sleep(" + seconds + ")");
    }

    private void query(int shard, String sql) throws SQLException {
        try (Connection connection = pools.get(shard).getConnection()) {
            connection.createStatement().execute(sql);
        }
    }

    private void pay() throws Exception {
        try (Connection connection = pools.getFirst().getConnection()) {
            connection.setAutoCommit(false);
            connection.createStatement().execute("select n from stock");
            URI.create("http://127.0.0.1:" + partner.getAddress().getPort())
                    .toURL()
                    .openStream()
                    .close();
            connection.commit();
        }
    }

    private void export() throws SQLException {
        Connection connection = pools.getFirst().getConnection();
        connection.createStatement().execute("select pg_sleep(0.01)");
        if (!leaking || exports.incrementAndGet() % 5 != 0) {
            connection.close();
        }
    }

    private void refund() throws SQLException {
        try (Connection outer = pools.getFirst().getConnection()) {
            outer.createStatement().execute("select pg_sleep(0.025)");
            query(0, 0.005);
        }
    }

    @Override
    public void close() {
        partner.stop(0);
        threads.shutdownNow();
        context.getBeansOfType(HikariDataSource.class).values().forEach(HikariDataSource::close);
        context.close();
    }
}
