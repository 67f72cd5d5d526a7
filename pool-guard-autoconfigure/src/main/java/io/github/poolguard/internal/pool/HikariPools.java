package io.github.poolguard.internal.pool;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.pool.HikariPool;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.snapshot.Gauges;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Reads the present state of a Hikari pool. */
public final class HikariPools {

    /** Hikari's own default. */
    private static final int DEFAULT_SIZE = 10;

    // Hikari has no getter for these.
    private static final @Nullable Field OPENER = field("addConnectionExecutor");
    private static final @Nullable Field LATEST_FAILURE = field("lastConnectionFailure");

    private HikariPools() {}

    public static Gauges gauges(HikariDataSource pool) {
        // Before it starts, a pool reads -1 for sizes that were not set.
        int maximum = pool.getMaximumPoolSize() > 0 ? pool.getMaximumPoolSize() : DEFAULT_SIZE;
        int minimum = pool.getMinimumIdle() < 0 ? maximum : Math.min(maximum, pool.getMinimumIdle());
        HikariPoolMXBean counts = pool.getHikariPoolMXBean();
        return counts == null
                ? new Gauges(false, maximum, minimum, 0, 0, 0, pool.getConnectionTimeout(), Gauges.Supply.AT_REST)
                : new Gauges(
                        true,
                        maximum,
                        minimum,
                        counts.getTotalConnections(),
                        counts.getActiveConnections(),
                        counts.getThreadsAwaitingConnection(),
                        pool.getConnectionTimeout(),
                        supply(counts, maximum));
    }

    private static Gauges.Supply supply(HikariPoolMXBean counts, int maximum) {
        boolean opening = counts.getTotalConnections() < maximum
                && (!(read(OPENER, counts) instanceof ThreadPoolExecutor opener) || opener.getActiveCount() > 0);
        return new Gauges.Supply(isSuspended(counts), opening, System.identityHashCode(latestFailure(counts)));
    }

    public static boolean isSuspended(@Nullable HikariPoolMXBean counts) {
        return counts instanceof HikariPool started && started.poolState == HikariPool.POOL_SUSPENDED;
    }

    /** Why the pool's own latest attempt to connect failed, if it did. Hikari tells this only to a borrower that times out. */
    public static @Nullable Refusal latestRefusal(HikariDataSource pool) {
        return latestFailure(pool.getHikariPoolMXBean()) instanceof SQLException sql ? Refusal.of(sql) : null;
    }

    private static @Nullable Object latestFailure(@Nullable HikariPoolMXBean counts) {
        return read(LATEST_FAILURE, counts) instanceof AtomicReference<?> failure ? failure.get() : null;
    }

    private static @Nullable Object read(@Nullable Field field, @Nullable HikariPoolMXBean counts) {
        return field != null && counts instanceof HikariPool ? ReflectionUtils.getField(field, counts) : null;
    }

    private static @Nullable Field field(String name) {
        Field field = ReflectionUtils.findField(HikariPool.class, name);
        return field != null && field.trySetAccessible() ? field : null;
    }
}
