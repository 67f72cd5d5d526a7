package io.github.poolguard.tracking;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** About one second of a pool's books. For the sampler's thread only. */
final class Slice {

    private static final int MAX_SITES = 100;

    final Tally total = new Tally();
    final Map<Site, Tally> sites = new HashMap<>();
    double seconds;
    double attempts;

    /** The time in which the number of callers seemed to be at a cap. */
    double cappedSeconds;

    int peakWaiting;
    boolean calm;

    boolean isIdle() {
        return attempts == 0 && total.held == 0;
    }

    Tally site(Site site) {
        return sites.computeIfAbsent(
                sites.size() < MAX_SITES || sites.containsKey(site) ? site : Site.UNKNOWN, key -> new Tally());
    }

    void add(Slice other, boolean withSites) {
        seconds += other.seconds;
        attempts += other.attempts;
        cappedSeconds += other.cappedSeconds;
        peakWaiting = Math.max(peakWaiting, other.peakWaiting);
        total.add(other.total);
        if (withSites) {
            other.sites.forEach((site, tally) -> site(site).add(tally));
        }
    }

    Period period() {
        // The total is exact and the sites are a sample, so the sites are scaled to agree with it.
        double sampled =
                sites.values().stream().mapToDouble(tally -> tally.held).sum();
        double scale = sampled > 0 ? total.held / sampled : 1;
        List<SiteUsage> bySite = sites.entrySet().stream()
                .map(site -> site.getValue().of(site.getKey(), scale))
                .sorted(Comparator.comparingDouble(site -> -site.usage().held()))
                .toList();
        return new Period(seconds, attempts, cappedSeconds, peakWaiting, total.usage(1), bySite);
    }
}
