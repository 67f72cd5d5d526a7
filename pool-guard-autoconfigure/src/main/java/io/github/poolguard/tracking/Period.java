package io.github.poolguard.tracking;

import java.util.List;
import java.util.Optional;

/**
 * A pool's books over some span.
 *
 * @param cappedSeconds the time in which the number of callers seemed to be at a cap
 * @param sites by held time, largest first
 */
public record Period(
        double seconds, double attempts, double cappedSeconds, int peakWaiting, Usage usage, List<SiteUsage> sites) {

    public static final Period NONE = new Period(0, 0, 0, 0, Usage.NONE, List.of());

    /** Turns connection-seconds into average connections, or a count into a rate. */
    public double perSecond(double amount) {
        return seconds > 0 ? amount / seconds : 0;
    }

    public Optional<Usage> usageOf(Site site) {
        return sites.stream()
                .filter(each -> each.site().equals(site))
                .map(SiteUsage::usage)
                .findFirst();
    }
}
