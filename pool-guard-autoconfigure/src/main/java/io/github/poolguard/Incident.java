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
 * @param summary that of the phase that did most harm, as are cause, culprit and findings
 * @param phases each cause in turn, oldest first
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
        List<Finding> findings,
        List<Phase> phases) {

    /**
     * A part of an incident with one cause. It lasts until the next begins.
     *
     * @param started in ISO-8601
     * @param cause absent while none has been decided
     * @param waitedSeconds the time that borrowers spent waiting, summed over all of them
     * @param finding the diagnosis in full, from when most were waiting
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Phase(
            String started,
            @Nullable String cause,
            @Nullable String culprit,
            @Nullable String work,
            String summary,
            int peakWaiting,
            long timeouts,
            long waitedSeconds,
            Finding finding) {}
}
