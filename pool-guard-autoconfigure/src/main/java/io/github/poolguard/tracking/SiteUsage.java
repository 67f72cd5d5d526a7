package io.github.poolguard.tracking;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One site's estimated part of a period.
 *
 * @param statements the masked statements seen running, with their sampled seconds
 * @param activities what its holders were seen doing outside the driver, with their sampled seconds
 */
public record SiteUsage(Site site, Usage usage, Map<String, Double> statements, Map<Activity, Double> activities) {

    public @Nullable String topStatement() {
        return top(statements);
    }

    public @Nullable Activity topActivity() {
        return top(activities);
    }

    private static <K> @Nullable K top(Map<K, Double> seconds) {
        return seconds.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }
}
