package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.sizing.SizeAdvisor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** After a whole day, most of the pool has never been used. */
public final class PoolOversized {

    /** Shrinking a smaller pool frees too little to be worth the risk. */
    private static final int SMALLEST_OF_INTEREST = 10;

    private PoolOversized() {}

    public static Optional<Finding> find(PoolFacts c, @Nullable SizeAdvice advice, boolean budgetExceeded) {
        int least = SizeAdvisor.leastAfterADay(c.pool());
        if (advice == null
                || least == 0
                || Math.max(least, advice.recommendedSize()) >= c.size()
                || c.assessment().risk() != Risk.LOW
                || c.size() < SMALLEST_OF_INTEREST) {
            return Optional.empty();
        }
        double hours = c.pool().observedSeconds() / 3600;
        return Optional.of(c.finding(FindingKind.POOL_OVERSIZED, budgetExceeded ? Severity.WARNING : Severity.INFO)
                .evidence("peakInUse", c.pool().peakInUse())
                .evidence("observedHours", hours)
                .poolSetting(HikariSettings.MAXIMUM_POOL_SIZE, advice.recommendedSize())
                .say(
                        "Pool '" + c.name() + "' has " + c.size() + " connections and was seen using at most "
                                + c.pool().peakInUse() + " in " + Math.round(hours) + " hours; "
                                + advice.recommendedSize() + " would do.",
                        "The peak is sampled ten times a second. Allow for weekly or seasonal peaks."));
    }
}
