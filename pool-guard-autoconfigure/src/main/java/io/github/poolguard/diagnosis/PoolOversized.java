package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.tracking.HikariSettings;
import java.util.Optional;

/** Watches a pool's peak, and after a long time says if most of it was never used. Not thread-safe. */
public final class PoolOversized {

    /** A whole day, so that the daily peak has been seen. */
    private static final double LONG_OBSERVATION = 86_400;

    private static final int SMALLEST_OF_INTEREST = 10;

    private double observedSeconds;
    private int peak;

    public void observe(int inUseOrWaiting) {
        peak = Math.max(peak, inUseOrWaiting);
    }

    public Optional<Finding> find(Case c, boolean budgetExceeded) {
        observedSeconds += c.pool().latest().seconds();
        int enough = Math.max(2, 2 * peak);
        if (observedSeconds < LONG_OBSERVATION
                || c.assessment().risk() != Risk.LOW
                || c.size() < SMALLEST_OF_INTEREST
                || enough >= c.size()) {
            return Optional.empty();
        }
        return Optional.of(
                c.finding("pool-oversized", budgetExceeded ? Severity.WARNING : Severity.INFO)
                        .evidence("peakInUse", peak)
                        .evidence("observedHours", observedSeconds / 3600)
                        .poolSetting(HikariSettings.MAXIMUM_POOL_SIZE, enough)
                        .say(
                                "Pool '" + c.name() + "' has " + c.size() + " connections and was seen using at most "
                                        + peak + " in " + Math.round(observedSeconds / 3600) + " hours; " + enough
                                        + " would do.",
                                "This leaves twice the peak, which is sampled ten times a second. Allow for weekly or seasonal peaks."));
    }
}
