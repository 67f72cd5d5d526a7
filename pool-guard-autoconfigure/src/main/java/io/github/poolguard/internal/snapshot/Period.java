package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Site;
import java.util.List;
import java.util.Optional;

/**
 * What a pool's borrowers did over some span.
 *
 * @param cappedSeconds the time in which the number of callers seemed to be at a cap
 * @param sites by held time, largest first, as is {@code work}
 */
public record Period(
        double seconds,
        double attempts,
        double cappedSeconds,
        int peakWaiting,
        Usage usage,
        List<SiteUsage> sites,
        List<WorkUsage> work) {

    public static final Period NONE = new Period(0, 0, 0, 0, Usage.NONE, List.of(), List.of());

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
