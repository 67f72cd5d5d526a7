package com.example.gate;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The application's code, good and bad. A comment marks each line that a failure must name. */
public class Shop {

    private final DataSource pool;
    private final JdbcTemplate jdbc;
    private final PlatformTransactionManager transactions;
    private final ExecutorService ownThreads = Executors.newFixedThreadPool(1);
    private Connection lock;

    @Autowired
    @Lazy
    private Shop self;

    @PersistenceContext
    private EntityManager entities;

    Shop(DataSource pool, PlatformTransactionManager transactions) {
        this.pool = pool;
        this.jdbc = new JdbcTemplate(pool);
        this.transactions = transactions;
        // So that its thread is older than every test.
        ownThreads.execute(() -> {});
    }

    @Transactional
    public void browse() {
        jdbc.execute("select 1");
    }

    public void export() throws SQLException {
        Connection connection = pool.getConnection(); // leak
        connection.createStatement().execute("select 1");
    }

    public void beginAndForget() {
        transactions.getTransaction(null); // forgotten transaction
    }

    @Transactional
    public void refund() {
        jdbc.execute("select 1");
        self.audit();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void audit() {
        jdbc.execute("select 1"); // audit
    }

    @Transactional
    public void pay(Clients client) {
        jdbc.execute("select 1");
        client.call(); // call in a transaction
    }

    public void payAfterwards(Clients client) {
        self.browse();
        client.call();
    }

    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    public void payOutsideTheTransaction() {
        payAfterwards(Clients.JDK);
    }

    public void receipt() {
        entities.createNativeQuery("select 1").getSingleResult();
        Clients.JDK.call(); // call in a view
    }

    @Transactional
    public void reserve() {
        jdbc.execute("select 1");
        self.stock().join(); // waits for a task
    }

    @Transactional
    public void reserveLater() {
        self.stock();
    }

    @Async
    public CompletableFuture<Integer> stock() {
        return CompletableFuture.completedFuture(jdbc.queryForObject("select 1", Integer.class));
    }

    @Async
    public void payInBackground() {
        self.pay(Clients.JDK);
    }

    public void exportOnItsOwnThreads() throws Exception {
        ownThreads
                .submit(() -> {
                    export();
                    return null;
                })
                .get();
    }

    public void handOver() throws SQLException {
        Connection connection = pool.getConnection();
        new Thread(() -> {
                    try (connection) {
                        Thread.sleep(30);
                        connection.createStatement().execute("select 1");
                    } catch (SQLException | InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                })
                .start();
    }

    public synchronized void takeLock() throws SQLException {
        if (lock == null) {
            lock = pool.getConnection();
            lock.createStatement().execute("select 'pg_advisory_lock'");
        }
    }
}
