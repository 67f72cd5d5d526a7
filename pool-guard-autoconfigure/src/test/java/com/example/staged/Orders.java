package com.example.staged;

import com.example.support.Http;
import io.micrometer.observation.ObservationRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Select;
import org.jooq.DSLContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.env.Environment;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.RestClient;

/** Ordinary Spring code, with one mistake or one harmless habit in each method. */
@Service
public class Orders {

    @Autowired
    private ObservationRegistry observations;

    public interface ReportMapper {
        @Select("select count(*) from pg_sleep(0.5)")
        long total();
    }

    private final List<Connection> kept = new CopyOnWriteArrayList<>();
    private final AtomicInteger calls = new AtomicInteger();
    private final ExecutorService background = Executors.newCachedThreadPool();

    @Autowired
    private Items items;

    @Autowired
    private Audit audit;

    @Autowired
    private JdbcTemplate jdbc;

    @Autowired
    private DataSource dataSource;

    @Autowired
    private TransactionTemplate transactions;

    @Autowired
    private ObjectProvider<DSLContext> jooq;

    @Autowired
    private ObjectProvider<ReportMapper> mapper;

    @Autowired
    private Environment environment;

    @Autowired
    private Sql sql;

    private volatile double searchSeconds = 0.02;

    public void browse() {
        jdbc.queryForObject("select stock from item where id = 2", Integer.class);
    }

    public void search() {
        jdbc.execute(sql.taking(searchSeconds));
    }

    public void searchByRepository() {
        items.search(0.04);
    }

    public void degradeSearch() {
        searchSeconds = 0.12;
    }

    public void reportByMyBatis() {
        mapper.getObject().total();
    }

    public void reportByJooq() {
        jooq.getObject().fetch(sql.taking(0.5));
    }

    @Transactional(readOnly = true)
    public void listEachItem() {
        for (int i = 0; i < 60; i++) {
            jdbc.execute(sql.taking(0.005));
        }
    }

    @Transactional
    public void restock() {
        items.restock();
        jdbc.execute(sql.taking(0.1));
    }

    public void reserve() {
        jdbc.update("update item set stock = stock - 1 where id = 1");
    }

    @Transactional
    public void recount() throws InterruptedException {
        items.restock();
        Thread.sleep(15_000);
    }

    @Transactional
    public void pay() throws Exception {
        items.findById(1L);
        new Http(environment.getRequiredProperty("local.server.port", Integer.class)).get("/partner");
    }

    @Transactional
    public void ping() {
        items.findById(1L);
        RestClient client = RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .observationRegistry(observations)
                .build();
        client.get()
                .uri("http://127.0.0.1:" + environment.getProperty("local.server.port") + "/ping")
                .retrieve()
                .toBodilessEntity();
    }

    @Async
    public void payInBackground() {
        transactions.executeWithoutResult(status -> {
            browse();
            CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS))
                    .join();
        });
    }

    @Transactional
    public void notifyAfterCommit() {
        items.findById(1L);
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                LockSupport.parkNanos(500_000_000);
            }
        });
    }

    public void render() throws InterruptedException {
        items.findById(1L);
        Thread.sleep(500);
    }

    public CompletableFuture<String> renderLater() {
        items.findById(1L);
        return CompletableFuture.supplyAsync(
                () -> "done", CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS));
    }

    public void export() {
        jdbc.queryForStream("select id from item where stock <> 12345", (row, number) -> row.getLong(1))
                .findFirst();
    }

    public void exportRarely() throws SQLException {
        Connection connection = dataSource.getConnection();
        connection.createStatement().execute("select 1");
        if (calls.incrementAndGet() % 1000 != 0) {
            connection.close();
        }
    }

    @Transactional
    public void refund() {
        jdbc.execute(sql.taking(0.1));
        audit.record();
    }

    public void copy() throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            connection.createStatement().execute(sql.taking(0.1));
            browse();
        }
    }

    @Transactional
    public void refundQuickly() {
        audit.record();
    }

    public void becomeLeader() throws SQLException {
        Connection connection = dataSource.getConnection();
        connection.createStatement().execute(sql.sessionLock());
        kept.add(connection);
    }

    public void listen() throws SQLException {
        Connection connection = dataSource.getConnection();
        connection.createStatement().execute("listen orders");
        kept.add(connection);
    }

    @Transactional(readOnly = true)
    public void streamEverything() {
        JdbcTemplate streaming = new JdbcTemplate(dataSource);
        streaming.setFetchSize(5);
        streaming.query("select pg_sleep(0.05) from generate_series(1, 180)", row -> {});
    }

    public void handOver() throws SQLException {
        Connection connection = dataSource.getConnection();
        background.submit(() -> {
            Thread.sleep(700);
            connection.close();
            return null;
        });
    }

    public void breakConnection() throws SQLException {
        dataSource.getConnection().createStatement().execute("select pg_terminate_backend(pg_backend_pid())");
    }
}
