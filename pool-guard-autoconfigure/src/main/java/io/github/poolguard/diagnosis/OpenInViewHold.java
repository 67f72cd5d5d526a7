package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.tracking.Activity;
import io.github.poolguard.tracking.SiteUsage;
import java.util.Optional;

/** A request's EntityManager keeps its connection after the transaction has ended. */
final class OpenInViewHold {

    private OpenInViewHold() {}

    /** The connection-seconds of a site that turning open-in-view off would free. */
    static double seconds(Case c, SiteUsage site) {
        Activity activity = site.topActivity();
        boolean applies = c.application().openInView()
                && site.site().requestEntityManager()
                && Blame.mostlyOtherWork(site)
                && (activity == null || !activity.afterCommit());
        return applies ? Math.min(site.usage().noTransaction(), site.usage().otherWork()) : 0;
    }

    static Optional<Finding> find(Case c) {
        return Blame.of(c, site -> seconds(c, site))
                .filter(blame -> c.worthTelling(blame.connections()))
                .map(blame -> OpenInViewOn.turnOff(
                        blame.withActivity(blame.draft(c, "open-in-view-hold", Draft.HIDES))
                                .evidence("connectionsFreedByTurningItOff", blame.connections()),
                        c.share(blame.connections()) + " are kept by open-in-view after "
                                + Words.place(blame.worst().site())
                                + " has finished with them; set spring.jpa.open-in-view=false."));
    }
}
