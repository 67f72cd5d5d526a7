package io.github.poolguard.internal.diagnosis;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the application's own configuration says.
 *
 * @param workers how many request threads there can be; {@link #UNBOUNDED} with virtual threads, absent if unknown
 * @param workersProperty what sets their number
 * @param port the web server's
 * @param hikariProperties the values under {@code spring.datasource.hikari}
 * @param probesWithDatabase those of the health groups liveness and readiness that include the database's check
 * @param unknownProperties names under {@code poolguard} that mean nothing
 */
public record Application(
        boolean web,
        boolean openInView,
        @Nullable Integer workers,
        @Nullable String workersProperty,
        int port,
        boolean actuatorSharesWorkers,
        Map<String, Long> hikariProperties,
        List<String> probesWithDatabase,
        List<String> unknownProperties) {

    public static final int UNBOUNDED = Integer.MAX_VALUE;
}
