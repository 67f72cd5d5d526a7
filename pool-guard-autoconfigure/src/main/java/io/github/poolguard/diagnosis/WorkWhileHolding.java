package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.tracking.Activity;
import io.github.poolguard.tracking.Usage;
import java.util.Optional;

/** Connections are kept while the application does something else. */
final class WorkWhileHolding {

    private WorkWhileHolding() {}

    static Optional<Finding> find(Case c) {
        return Blame.of(
                        c,
                        site -> Blame.mostlyOtherWork(site)
                                ? site.usage().otherWork() - OpenInViewHold.seconds(c, site)
                                : 0)
                .filter(blame -> c.worthTelling(blame.connections()))
                .map(blame -> describe(c, blame));
    }

    private static Finding describe(Case c, Blame blame) {
        Usage usage = blame.worst().usage();
        Activity activity = blame.worst().topActivity();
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
        return blame.withActivity(blame.draft(c, "work-while-holding", Draft.HIDES))
                .evidence("shareInTransaction", usage.inTransaction() / usage.held())
                .say(
                        c.share(blame.connections()) + " are held by "
                                + Words.place(blame.worst().site()) + " while it is "
                                + (activity == null
                                        ? "not using the database"
                                        : activity.kind().description())
                                + "; move that work out of the "
                                + (inTransaction ? "transaction." : "time that it holds the connection."),
                        advice);
    }
}
