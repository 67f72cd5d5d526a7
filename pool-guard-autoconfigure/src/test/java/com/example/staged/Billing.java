package com.example.staged;

import com.example.support.Http;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.hibernate.ScrollableResults;
import org.hibernate.query.Query;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Mistakes from public reports of outages, each followed by the code that Pool Guard's advice leads to. */
@Service
public class Billing {
    private final Lock rates = new ReentrantLock();

    @Autowired
    private JdbcTemplate jdbc;

    @Autowired
    private TransactionTemplate transactions;

    @Autowired
    private EntityManager entities;

    @Autowired
    private ApplicationEventPublisher events;

    @Autowired
    private Ledger ledger;

    @Autowired
    private Environment environment;

    private void read(double seconds) {
        jdbc.execute("select pg_sleep(" + seconds + ")");
    }

    @Transactional
    public void settle() {
        read(0.1);
        ledger.balance().join();
    }

    public void settleAfterTheTask() {
        ledger.balance().join();
        transactions.executeWithoutResult(status -> read(0.01));
    }

    @Transactional
    public void convert() {
        rates.lock();
        rates.unlock();
    }

    public void convertLockFirst() {
        rates.lock();
        try {
            transactions.executeWithoutResult(status -> read(0));
        } finally {
            rates.unlock();
        }
    }

    public void refreshRates() throws InterruptedException {
        rates.lock();
        try {
            Thread.sleep(400);
            jdbc.execute("select 3");
        } finally {
            rates.unlock();
        }
    }

    @Transactional
    public void charge() {
        read(0.1);
        events.publishEvent(new Ledger.Paid());
    }

    @Transactional
    public void chargeWithAnAsyncListener() {
        read(0.1);
        events.publishEvent(new Ledger.PaidQuietly());
    }

    @Transactional
    public void issue() {
        read(0.1);
        entities.persist(new Invoice());
    }

    @Transactional
    public void issueFromASequence() {
        read(0.1);
        entities.persist(new Receipt());
    }

    public void scroll() {
        // The query itself, past the proxy with which newer versions of Spring close its session.
        Query<?> query = entities.createQuery("from Item").unwrap(null);
        try (ScrollableResults<?> rows = query.scroll()) {
            rows.next();
        }
    }

    @Transactional
    public void scrollInATransaction() {
        try (ScrollableResults<?> rows =
                entities.createQuery("from Item").unwrap(Query.class).scroll()) {
            rows.next();
        }
    }

    @Transactional
    public void authorize() throws Exception {
        read(0);
        callPartner();
    }

    public void authorizeOutside() throws Exception {
        callPartner();
        transactions.executeWithoutResult(status -> read(0));
    }

    private void callPartner() throws Exception {
        new Http(environment.getRequiredProperty("local.server.port", Integer.class)).get("/partner");
    }

    @Transactional(readOnly = true)
    public void statement() {
        lines();
    }

    private void lines() {
        for (int line = 0; line < 60; line++) {
            read(0.005);
        }
    }

    public void statementInOneQuery() {
        jdbc.queryForList("select generate_series(1, 60)");
    }

    public void export() {
        jdbc.queryForStream("select id from item", (row, number) -> number).findFirst();
    }

    public void exportAndClose() {
        try (Stream<Integer> rows = jdbc.queryForStream("select id from item", (row, number) -> number)) {
            rows.findFirst();
        }
    }

    public void remind() {
        jdbc.execute("select pg_sleep(0.1)");
    }

    public void total() {
        jdbc.execute("select count(md5(n::text)) from generate_series(1, 10000) n");
    }

    @Transactional(readOnly = true)
    public void lookUp(Runnable elsewhere) {
        read(0);
        elsewhere.run();
    }

    @Transactional
    public void sign() {
        read(0);
        long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 10_000_000;
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) {
            UUID.randomUUID();
        }
    }

    @Transactional
    public void reconcile(int port) throws IOException {
        jdbc.update(
                "insert into item values (?, 0)", 100 + Thread.currentThread().threadId());
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getInputStream().read();
        }
    }
}
