package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One site's estimated part of a period.
 *
 * @param work the unit of work with most of its held time
 * @param statements the masked statements seen running, with their sampled seconds
 * @param activities what its holders were seen doing outside the driver, with their sampled seconds
 */
public record SiteUsage(
        Site site,
        @Nullable String work,
        Usage usage,
        Map<String, Double> statements,
        Map<Activity, Double> activities) {

    public String place() {
        return site.place(work);
    }

    public @Nullable String topStatement() {
        return Ranking.largest(statements);
    }

    public @Nullable Activity topActivity() {
        return Ranking.largest(activities);
    }
}
