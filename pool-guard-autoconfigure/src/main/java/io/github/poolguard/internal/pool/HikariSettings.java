package io.github.poolguard.internal.pool;

import com.zaxxer.hikari.HikariConfig;
import java.util.HashMap;
import java.util.Map;

/** A pool's numeric settings, by the names that they have as properties. */
public final class HikariSettings {

    public static final String MAXIMUM_POOL_SIZE = "maximum-pool-size";
    public static final String MINIMUM_IDLE = "minimum-idle";
    public static final String CONNECTION_TIMEOUT = "connection-timeout";
    public static final String VALIDATION_TIMEOUT = "validation-timeout";
    public static final String IDLE_TIMEOUT = "idle-timeout";
    public static final String MAX_LIFETIME = "max-lifetime";
    public static final String KEEPALIVE_TIME = "keepalive-time";
    public static final String LEAK_DETECTION_THRESHOLD = "leak-detection-threshold";

    private HikariSettings() {}

    public static Map<String, Long> of(HikariConfig pool) {
        return Map.of(
                MAXIMUM_POOL_SIZE, (long) pool.getMaximumPoolSize(),
                MINIMUM_IDLE, (long) pool.getMinimumIdle(),
                CONNECTION_TIMEOUT, pool.getConnectionTimeout(),
                IDLE_TIMEOUT, pool.getIdleTimeout(),
                MAX_LIFETIME, pool.getMaxLifetime(),
                KEEPALIVE_TIME, pool.getKeepaliveTime(),
                LEAK_DETECTION_THRESHOLD, pool.getLeakDetectionThreshold());
    }

    /** The settings that differ from Hikari's defaults, and so were asked for. */
    static Map<String, Long> chosen(HikariConfig pool) {
        Map<String, Long> chosen = new HashMap<>(of(pool));
        chosen.entrySet().removeAll(of(new HikariConfig()).entrySet());
        return Map.copyOf(chosen);
    }
}
