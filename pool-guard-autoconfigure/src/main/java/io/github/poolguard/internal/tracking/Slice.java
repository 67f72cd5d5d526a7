package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.WorkUsage;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.work.WorkNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** About one second of a pool's usage, or the sum of several. For the sampler's thread only. */
final class Slice {

    /** More than are ever sampled in a calm second. The rest count as not sampled. */
    private static final int MAX_SITES = 100;

    // Caps on the units of work. Each is larger than the last, so that many quick routes cannot crowd out a slow one.
    static final int ROOM_FOR_SHORT_HOLDS = 250;
    static final int ROOM_FOR_FOLLOWED_HOLDS = 500;
    private static final int ROOM_IN_A_SUM = 2000;

    final UsageSum total = new UsageSum();
    private final Map<Site, UsageSum> sites = new HashMap<>();
    private final Map<String, UsageSum> work = new HashMap<>();
    double seconds;
    double attempts;

    /** The time in which the number of callers seemed to be at a cap. */
    double cappedSeconds;

    int peakWaiting;
    boolean calm;

    boolean isIdle() {
        return attempts == 0 && total.held == 0;
    }

    UsageSum site(Site site) {
        return entry(sites, site, MAX_SITES, Site.UNKNOWN);
    }

    UsageSum work(String name, int room) {
        return entry(work, name, room, WorkNames.OTHERS);
    }

    private static <K> UsageSum entry(Map<K, UsageSum> sums, K key, int room, K rest) {
        UsageSum known = sums.get(key);
        return known != null ? known : sums.computeIfAbsent(sums.size() < room ? key : rest, _ -> new UsageSum());
    }

    /** Adds holds that were only summed, shared among the units of work as the others were. */
    void addOverflow(double borrows, double heldSeconds) {
        if (total.borrows == 0) {
            work(WorkNames.OTHERS, ROOM_IN_A_SUM).addAlike(borrows, heldSeconds);
        } else {
            // By borrows, since only holds that have ended are summed: one that is open for long takes no more of them.
            work.values()
                    .forEach(sum -> sum.addAlike(
                            borrows * sum.borrows / total.borrows, heldSeconds * sum.borrows / total.borrows));
        }
        total.addAlike(borrows, heldSeconds);
    }

    void add(Slice other, boolean withDetail) {
        seconds += other.seconds;
        attempts += other.attempts;
        cappedSeconds += other.cappedSeconds;
        peakWaiting = Math.max(peakWaiting, other.peakWaiting);
        total.add(other.total);
        if (withDetail) {
            other.sites.forEach((site, sum) -> site(site).add(sum));
            other.work.forEach((name, sum) -> work(name, ROOM_IN_A_SUM).add(sum));
        }
    }

    void dropDetail() {
        sites.clear();
        work.clear();
    }

    Period period() {
        // The total is exact and the sites are a sample, so the sites are scaled to agree with it.
        double sampled = sites.values().stream().mapToDouble(sum -> sum.held).sum();
        double scale = sampled > 0 ? total.held / sampled : 1;
        return new Period(
                seconds,
                attempts,
                cappedSeconds,
                peakWaiting,
                total.usage(1),
                sites.entrySet().stream()
                        .map(site -> site.getValue().of(site.getKey(), scale))
                        .sorted(Comparator.comparingDouble(site -> -site.usage().held()))
                        .toList(),
                work.entrySet().stream()
                        .map(unit -> new WorkUsage(
                                unit.getKey(),
                                unit.getValue().usage(1),
                                WorkNames.servesCallers(unit.getKey()),
                                unit.getValue().refused))
                        .sorted(Comparator.comparingDouble(unit -> -unit.usage().held()))
                        .toList());
    }
}
