package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import java.util.Optional;

/** Connections are kept while the application does something else. */
final class WorkWhileHolding {

    private WorkWhileHolding() {}

    static Optional<Finding> find(PoolFacts c) {
        return SiteShare.of(
                        c,
                        site -> SiteShare.mostlyOtherWork(site)
                                ? site.usage().otherWork() - OpenInViewHold.seconds(c, site)
                                : 0)
                .filter(share -> c.worthTelling(share.connections()))
                .map(share -> describe(c, share));
    }

    private static Finding describe(PoolFacts c, SiteShare share) {
        Usage usage = share.worst().usage();
        Activity activity = share.worst().topActivity();
        boolean inTransaction = usage.inTransaction() > usage.noTransaction();
        String advice;
        if (activity != null && activity.afterCommit()) {
            advice =
                    "Spring returns the connection only after the after-commit callbacks have run. Make the listener @Async, or run it after the transactional method has returned.";
        } else if (inTransaction) {
            advice =
                    "Move the slow work out of the transaction: do it before the @Transactional method, or split the method into two short transactions around it.";
        } else {
            advice = "Close the connection before the slow work starts, and borrow again afterwards.";
        }
        return share.withActivity(share.finding(c, FindingKind.WORK_WHILE_HOLDING))
                .evidence("shareInTransaction", usage.inTransaction() / usage.held())
                .say(
                        c.partOfPool(share.connections()) + " are held by "
                                + share.worst().place() + " while it is "
                                + (activity == null
                                        ? "not using the database"
                                        : activity.kind().description())
                                + "; move that work out of the "
                                + (inTransaction ? "transaction." : "time that it holds the connection."),
                        advice);
    }
}
