package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One physical pool that Pool Guard knows of. Equal only to itself. */
public final class WatchedPool {

    private final HikariDataSource pool;
    private final HikariDataSource guarded;
    private final @Nullable PoolTracker tracker;
    private final @Nullable String propertyPrefix;
    private final Map<String, Long> chosenSettings;
    volatile String name = "";
    volatile long addedAt;

    /**
     * Creates an entry.
     *
     * @param guarded what the application is to use; the pool itself if there is no tracker
     * @param propertyPrefix the properties that the pool is bound from, if any
     */
    public WatchedPool(
            HikariDataSource pool,
            HikariDataSource guarded,
            @Nullable PoolTracker tracker,
            @Nullable String propertyPrefix) {
        this.pool = pool;
        this.guarded = guarded;
        this.tracker = tracker;
        this.propertyPrefix = propertyPrefix;
        this.chosenSettings = HikariSettings.chosen(pool);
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
