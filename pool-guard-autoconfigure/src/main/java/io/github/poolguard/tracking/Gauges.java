package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;

/** Hikari's own counts and sizes; all counts are 0 until the pool starts. */
public record Gauges(
        boolean started, int maximum, int minimum, int total, int active, int waiting, long timeoutMillis) {

    public static Gauges of(HikariDataSource pool) {
        // Before it starts, a pool reads -1 for sizes that were not set.
        int maximum = pool.getMaximumPoolSize() > 0 ? pool.getMaximumPoolSize() : 10;
        int minimum = pool.getMinimumIdle() < 0 ? maximum : Math.min(maximum, pool.getMinimumIdle());
        HikariPoolMXBean counts = pool.getHikariPoolMXBean();
        return counts == null
                ? new Gauges(false, maximum, minimum, 0, 0, 0, pool.getConnectionTimeout())
                : new Gauges(
                        true,
                        maximum,
                        minimum,
                        counts.getTotalConnections(),
                        counts.getActiveConnections(),
                        counts.getThreadsAwaitingConnection(),
                        pool.getConnectionTimeout());
    }

    public int idle() {
        return Math.max(0, total - active);
    }
}
