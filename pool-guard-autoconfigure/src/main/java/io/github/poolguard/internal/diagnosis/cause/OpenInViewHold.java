package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.OpenInViewOn;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Place;
import java.util.Optional;

/** A request's EntityManager keeps its connection after the transaction has ended. */
final class OpenInViewHold {

    private OpenInViewHold() {}

    /** The connection-seconds of a site that turning open-in-view off would free. */
    static double seconds(PoolFacts c, SiteUsage site) {
        Activity activity = site.topActivity();
        boolean applies = c.application().openInView()
                && site.site().requestEntityManager()
                && WorkWhileHolding.appliesTo(c, site)
                && (activity == null || !activity.afterCommit());
        return applies ? Math.min(site.usage().noTransaction(), site.usage().otherWork()) : 0;
    }

    static Optional<Finding> find(PoolFacts c) {
        return SiteShare.of(c, site -> seconds(c, site))
                .filter(share -> c.worthTelling(share.connections()))
                .map(share -> OpenInViewOn.turnOff(
                        share.withActivity(share.finding(
                                        c,
                                        FindingKind.OPEN_IN_VIEW_HOLD,
                                        share.worst().borrow().place()))
                                .evidence("connectionsFreedByTurningItOff", share.connections()),
                        c.partOfPool(share.connections()) + " are kept by open-in-view after "
                                + share.worst().describe(Place.NOWHERE)
                                + " has finished with them; set spring.jpa.open-in-view=false."));
    }
}
