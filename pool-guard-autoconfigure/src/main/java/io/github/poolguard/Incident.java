package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A spell of high risk in one pool.
 *
 * @param number rises by one for each incident since start-up
 * @param started in ISO-8601
 * @param ended in ISO-8601; absent while it lasts
 * @param summary the diagnosis at the peak, as are cause, culprit and findings
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Incident(
        long number,
        String pool,
        String started,
        @Nullable String ended,
        Risk peakRisk,
        int peakWaiting,
        long timeouts,
        @Nullable String cause,
        @Nullable String culprit,
        String summary,
        List<Finding> findings) {}
