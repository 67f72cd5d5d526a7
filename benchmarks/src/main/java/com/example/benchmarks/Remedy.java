package com.example.benchmarks;

import com.vladmihalcea.flexypool.FlexyPoolDataSource;
import com.vladmihalcea.flexypool.adaptor.HikariCPPoolAdapter;
import com.vladmihalcea.flexypool.config.FlexyPoolConfiguration;
import com.vladmihalcea.flexypool.strategy.IncrementPoolOnTimeoutConnectionAcquisitionStrategy;
import com.vladmihalcea.flexypool.strategy.RetryConnectionAcquisitionStrategy;
import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;

/** What a team may put between its routes and its pool of ten. */
enum Remedy {
    HIKARI,
    SHORT_TIMEOUT,

    /** It grows the pool to twenty, and tries again, when a borrow times out. */
    FLEXYPOOL,
    POOL_GUARD;

    HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(10);
        if (this == SHORT_TIMEOUT || this == FLEXYPOOL) {
            pool.setConnectionTimeout(250);
        }
        return pool;
    }

    @SuppressWarnings("unchecked")
    DataSource around(String name, HikariDataSource pool) {
        if (this != FLEXYPOOL) {
            return pool;
        }
        FlexyPoolDataSource<HikariDataSource> flexy = new FlexyPoolDataSource<>(
                new FlexyPoolConfiguration.Builder<>(name, pool, HikariCPPoolAdapter.FACTORY)
                        .setJmxEnabled(false)
                        .build(),
                new IncrementPoolOnTimeoutConnectionAcquisitionStrategy.Factory<>(20),
                new RetryConnectionAcquisitionStrategy.Factory<>(2));
        flexy.start();
        return flexy;
    }
}
