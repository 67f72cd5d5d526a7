package com.example.consumer;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Desk {

    private final Notes notes;
    private final HikariDataSource pool;

    Desk(Notes notes, HikariDataSource pool) {
        this.notes = notes;
        this.pool = pool;
    }

    @GetMapping("/slow")
    @Transactional
    long slow() throws InterruptedException {
        long count = notes.count();
        Thread.sleep(400);
        return count;
    }

    @Async
    void forget() throws SQLException {
        pool.getConnection().createStatement().execute("select 1");
    }
}
