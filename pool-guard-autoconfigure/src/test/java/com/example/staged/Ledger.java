package com.example.staged;

import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;

/** What {@link Billing} hands to other threads and to listeners. */
@Service
public class Ledger {
    record Paid() {}

    record PaidQuietly() {}

    @Autowired
    private JdbcTemplate jdbc;

    @Async
    public CompletableFuture<Integer> balance() {
        return CompletableFuture.completedFuture(jdbc.queryForObject("select 1", Integer.class));
    }

    @TransactionalEventListener
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void post(Paid paid) {
        jdbc.execute("select 2");
    }

    @Async
    @TransactionalEventListener
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void postLater(PaidQuietly paid) {
        jdbc.execute("select 2");
    }

    @Async
    @Transactional
    public void closeBooks() {
        jdbc.execute("select pg_sleep(5)");
    }
}
