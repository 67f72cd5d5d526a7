package io.github.poolguard.internal.pool;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.tracking.PoolTracker;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One physical pool that Pool Guard knows of. Equal only to itself. */
public final class WatchedPool {

    private final HikariDataSource pool;
    private final HikariDataSource guarded;
    private final @Nullable PoolTracker tracker;
    private final @Nullable String propertyPrefix;
    private final @Nullable String gaugesOnlyBecause;
    private final Map<String, Long> chosenSettings;
    volatile String name = "";
    volatile long addedAt;

    private WatchedPool(
            HikariDataSource pool,
            HikariDataSource guarded,
            @Nullable PoolTracker tracker,
            @Nullable String propertyPrefix,
            @Nullable String gaugesOnlyBecause) {
        this.pool = pool;
        this.guarded = guarded;
        this.tracker = tracker;
        this.propertyPrefix = propertyPrefix;
        this.gaugesOnlyBecause = gaugesOnlyBecause;
        this.chosenSettings = chosen(pool);
    }

    /** A pool that cannot be read must not stop start-up. The report will tell of it. */
    private static Map<String, Long> chosen(HikariDataSource pool) {
        try {
            return HikariSettings.chosen(pool);
        } catch (RuntimeException unreadable) {
            return Map.of();
        }
    }

    /**
     * A pool whose borrows are tracked.
     *
     * @param guarded what the application is to use
     * @param propertyPrefix the properties that the pool is bound from, if any
     */
    public static WatchedPool tracked(
            HikariDataSource pool, HikariDataSource guarded, PoolTracker tracker, @Nullable String propertyPrefix) {
        return new WatchedPool(pool, guarded, tracker, propertyPrefix, null);
    }

    /** A pool that is left as it is, for the reason given. */
    public static WatchedPool byGauges(HikariDataSource pool, @Nullable String propertyPrefix, String reason) {
        return new WatchedPool(pool, pool, null, propertyPrefix, reason);
    }

    /** Why only Hikari's gauges can be read; absent while borrows are tracked. */
    public @Nullable String gaugesOnlyBecause() {
        return tracker != null && tracker.standsAside()
                ? "its getConnection() returns a class of its own, which the application may cast to"
                : gaugesOnlyBecause;
    }

    public String name() {
        return name;
    }

    /** When it was added, on the registry's clock. */
    public long addedAt() {
        return addedAt;
    }

    public HikariDataSource pool() {
        return pool;
    }

    public HikariDataSource guarded() {
        return guarded;
    }

    public @Nullable PoolTracker tracker() {
        return tracker;
    }

    public @Nullable String propertyPrefix() {
        return propertyPrefix;
    }

    /** The settings that were asked for, before Hikari could rewrite them at its start. */
    public Map<String, Long> chosenSettings() {
        return chosenSettings;
    }
}
