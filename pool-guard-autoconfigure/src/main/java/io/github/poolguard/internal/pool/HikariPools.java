package io.github.poolguard.internal.pool;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.pool.HikariPool;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.snapshot.Gauges;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads the present state of a Hikari pool. */
public final class HikariPools {

    /** Hikari's own default. */
    private static final int DEFAULT_SIZE = 10;

    private HikariPools() {}

    public static Gauges gauges(HikariDataSource pool) {
        // Before it starts, a pool reads -1 for sizes that were not set.
        int maximum = pool.getMaximumPoolSize() > 0 ? pool.getMaximumPoolSize() : DEFAULT_SIZE;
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

    /** Why the pool's own latest attempt to connect failed, if it did. Hikari tells this only to a borrower that times out. */
    public static @Nullable Refusal latestRefusal(HikariDataSource pool) {
        try {
            Field latest = HikariPool.class.getSuperclass().getDeclaredField("lastConnectionFailure");
            latest.setAccessible(true);
            return pool.getHikariPoolMXBean() instanceof HikariPool started
                            && latest.get(started) instanceof AtomicReference<?> failure
                            && failure.get() instanceof SQLException sql
                    ? Refusal.of(sql)
                    : null;
        } catch (ReflectiveOperationException anotherVersion) {
            return null;
        }
    }
}
