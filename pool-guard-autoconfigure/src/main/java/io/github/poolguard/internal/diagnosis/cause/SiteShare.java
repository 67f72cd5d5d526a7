package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The sites that share some kind of held time.
 *
 * @param connections the average that they keep busy with it
 * @param worst the site with most of it, a known one if there is any
 */
record SiteShare(double connections, SiteUsage worst, List<String> otherSites) {

    /** Less than this between two statements is the time that it takes to build one and map its rows. */
    private static final double QUICK_GAP = 0.001;

    /** A site with less of the time is not the culprit merely because the real one has no stack yet. */
    private static final double SLIVER = 0.1;

    /** Enough to show that the cause is spread out. */
    static final int OTHER_SITES = 3;

    static Optional<SiteShare> of(PoolFacts c, ToDoubleFunction<SiteUsage> seconds) {
        List<SiteUsage> sites = c.recent().sites().stream()
                .filter(site -> seconds.applyAsDouble(site) > 0)
                .sorted(Comparator.comparingDouble(seconds).reversed())
                .toList();
        if (sites.isEmpty()) {
            return Optional.empty();
        }
        double total = sites.stream().mapToDouble(seconds).sum();

        List<SiteUsage> known = sites.stream()
                .filter(site -> site.site().culprit() != null
                        && (site.equals(sites.get(0)) || seconds.applyAsDouble(site) >= SLIVER * total))
                .toList();
        return Optional.of(new SiteShare(
                c.connections(total),
                known.isEmpty() ? sites.get(0) : known.get(0),
                known.stream().skip(1).limit(OTHER_SITES).map(SiteUsage::place).toList()));
    }

    /**
     * A site's time with the database. That includes the use of an unwrapped driver connection, which only sampling sees,
     * and the gaps in a long run of quick statements, which go on building and mapping them.
     */
    static double databaseSeconds(SiteUsage site) {
        Usage usage = site.usage();
        Activity activity = site.topActivity();
        Activity.Kind doing = activity == null ? Activity.Kind.COMPUTING : activity.kind();
        boolean chatty = doing == Activity.Kind.COMPUTING
                && usage.statements() >= SlowDatabase.MANY_STATEMENTS * Math.max(1, usage.borrows())
                && usage.otherWork() < QUICK_GAP * usage.statements();
        return usage.database() + (chatty || doing == Activity.Kind.DATABASE ? usage.otherWork() : 0);
    }

    static boolean mostlyOtherWork(SiteUsage site) {
        return site.usage().otherWork() > databaseSeconds(site);
    }

    FindingBuilder finding(PoolFacts c, FindingKind kind) {
        Usage usage = worst.usage();
        return c.finding(kind, c.severityByLoad())
                .accountsFor(connections)
                .culprit(worst.site(), worst.work(), c.pool())
                .evidence("meanHoldMillis", usage.meanHoldMillis())
                .evidence("shareInDatabase", usage.database() / usage.held())
                .evidence("statement", worst.topStatement())
                .evidence("otherSites", otherSites);
    }

    /** Adds what the worst site's holders were seen doing. */
    FindingBuilder withActivity(FindingBuilder finding) {
        Activity activity = worst.topActivity();
        return activity == null
                ? finding
                : finding.evidence("doing", activity.kind().description()).evidence("doingAt", activity.at());
    }
}
