package com.example.shop;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.stereotype.Component;

/** Builds a pool for each branch of the shop, and tells nobody. */
@Component
class Branches implements AutoCloseable {

    private static final int BRANCHES = 4;

    private final JdbcConnectionDetails database;
    private final List<HikariDataSource> pools = new ArrayList<>();

    Branches(JdbcConnectionDetails database) {
        this.database = database;
    }

    synchronized void open() {
        for (int branch = 1; branch <= BRANCHES; branch++) {
            HikariConfig config = new HikariConfig();
            config.setPoolName("branch-" + branch);
            config.setJdbcUrl(database.getJdbcUrl());
            config.setUsername(database.getUsername());
            config.setPassword(database.getPassword());
            config.setMaximumPoolSize(2);
            pools.add(new HikariDataSource(config));
        }
    }

    @Override
    public synchronized void close() {
        pools.forEach(HikariDataSource::close);
        pools.clear();
    }
}
