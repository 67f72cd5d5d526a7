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

    /** In a steady queue, arrivals and borrows differ by less than this part. */
    private static final double QUEUE_NOISE = 0.1;

    /** Turns connection-seconds into average connections, or a count into a rate. */
    public double perSecond(double amount) {
        return seconds > 0 ? amount / seconds : 0;
    }

    public Usage usageOf(String unit) {
        return work.stream()
                .filter(each -> each.name().equals(unit))
                .map(WorkUsage::usage)
                .findFirst()
                .orElse(Usage.NONE);
    }

    public long refusalsOf(String unit) {
        return work.stream()
                .filter(each -> each.name().equals(unit))
                .mapToLong(WorkUsage::refused)
                .sum();
    }

    /** Whether clearly more borrowers arrived than were served. */
    public boolean queueGrew() {
        return attempts > (1 + QUEUE_NOISE) * usage.borrows() + 1;
    }

    public boolean queueShrank() {
        return attempts < (1 - QUEUE_NOISE) * usage.borrows();
    }

    public Optional<Usage> usageOf(Site site) {
        return sites.stream()
                .filter(each -> each.site().equals(site))
                .map(SiteUsage::usage)
                .findFirst();
    }
}
