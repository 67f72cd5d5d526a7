package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Place;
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
                known.stream()
                        .skip(1)
                        .limit(OTHER_SITES)
                        .map(site -> site.site().place(site.work()))
                        .toList()));
    }

    /**
     * A site's time with the database. That includes the use of an unwrapped driver connection, which only sampling sees,
     * and the time that goes on building statements and mapping their rows.
     */
    static double databaseSeconds(SiteUsage site) {
        Activity.Kind doing = doing(site);
        boolean forTheDatabase = isChatty(site)
                || doing == Activity.Kind.DATABASE
                || doing == Activity.Kind.MAPPING
                || doing == Activity.Kind.LOADING;
        return site.usage().database() + (forTheDatabase ? site.usage().otherWork() : 0);
    }

    /** The sites' time with the database, if that is what most of the held time goes on. */
    static Optional<SiteShare> ofDatabaseWork(PoolFacts c) {
        return of(c, SiteShare::databaseSeconds)
                .filter(share -> share.connections()
                        > 0.5 * c.connections(c.recent().usage().working()));
    }

    static boolean isChatty(SiteUsage site) {
        Usage usage = site.usage();
        return doing(site).needsCpu()
                && usage.statements() >= SlowDatabase.MANY_STATEMENTS * Math.max(1, usage.borrows())
                && usage.otherWork() < QUICK_GAP * usage.statements();
    }

    static Activity.Kind doing(SiteUsage site) {
        Activity activity = site.topActivity();
        return activity == null ? Activity.Kind.COMPUTING : activity.kind();
    }

    static boolean mostlyOtherWork(SiteUsage site) {
        return site.usage().otherWork() > databaseSeconds(site);
    }

    FindingBuilder finding(PoolFacts c, FindingKind kind, Place place) {
        Usage usage = worst.usage();
        return c.finding(kind, c.severityByLoad())
                .accountsFor(connections)
                .culprit(worst.site(), place, worst.work(), c.pool())
                .evidence("library", worst.borrow().manner().library())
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
