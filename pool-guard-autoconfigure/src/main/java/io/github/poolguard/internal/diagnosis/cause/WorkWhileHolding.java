package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Awaited;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.support.Ranking;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Connections are kept while the application does something else. */
final class WorkWhileHolding {

    /** Nobody is waiting for the answer any more, and its locks have done harm. */
    private static final double LONG_STUCK_SECONDS = 300;

    /** Holds this long are caught by a look within a tick or two, once the pool is busy. */
    private static final double LOOKED_AT_SECONDS = 0.03;

    private WorkWhileHolding() {}

    /** Waiting for a thread that waits for the pool is no work, and neither are the first moments of being left behind. */
    static boolean appliesTo(PoolFacts c, SiteUsage site) {
        return SiteShare.mostlyOtherWork(site)
                && !isYetToBeSeen(site)
                && !JvmStarved.explains(c.jvm(), site)
                && !(site.usage().abandoned() > 0 && SiteShare.doing(site) == Activity.Kind.HANDED_OVER)
                && c.pool().holders().stream()
                        .noneMatch(hold -> hold.site().equals(site.site())
                                && hold.awaits() != null
                                && hold.awaits().link() != Awaited.Link.SAME_THREAD);
    }

    /** Until a look shows what these holders do, they may only be waiting for the CPU. */
    private static boolean isYetToBeSeen(SiteUsage site) {
        return site.activities().isEmpty()
                && site.usage().otherWork() > LOOKED_AT_SECONDS * site.usage().borrows();
    }

    static Optional<Finding> find(PoolFacts c) {
        Optional<Finding> byShare = SiteShare.of(
                        c, site -> appliesTo(c, site) ? site.usage().otherWork() - OpenInViewHold.seconds(c, site) : 0)
                .filter(share -> c.worthTelling(share.connections()))
                .map(share -> describe(c, share));
        return c.pool().stuck().isEmpty() || (c.isShort() && byShare.isPresent()) ? byShare : Optional.of(stuck(c));
    }

    private static Finding describe(PoolFacts c, SiteShare share) {
        Usage usage = share.worst().usage();
        Activity activity = share.worst().topActivity();
        Place place = share.worst().activityPlace();
        boolean inTransaction = usage.inTransaction() > usage.noTransaction();
        return share.withActivity(share.finding(c, FindingKind.WORK_WHILE_HOLDING, place))
                .evidence("shareInTransaction", usage.inTransaction() / usage.held())
                .say(
                        c.partOfPool(share.connections()) + " are held by "
                                + share.worst().describe(place) + " while it is "
                                + (activity == null
                                        ? "not using the database"
                                        : activity.kind().description())
                                + "; move that work out of the "
                                + (inTransaction ? "transaction." : "time that it holds the connection."),
                        advice(activity, inTransaction));
    }

    private static Finding stuck(PoolFacts c) {
        List<OpenHold> stuck = c.pool().stuck();
        OpenHold example = Ranking.typical(stuck, OpenHold::place);
        Activity activity = Objects.requireNonNullElse(example.activity(), Activity.HANDED_OVER);
        double longest =
                stuck.stream().mapToDouble(OpenHold::unchangedSeconds).max().orElse(0);
        return c.finding(
                        FindingKind.WORK_WHILE_HOLDING,
                        longest >= LONG_STUCK_SECONDS ? Severity.CRITICAL : Severity.WARNING)
                .accountsFor(stuck.size())
                .culprit(example.site(), example.place(), example.work(), c.pool())
                .evidence("stuck", stuck.size())
                .evidence("unusedSeconds", longest)
                .evidence("doing", activity.kind().description())
                .evidence("doingAt", activity.at())
                .evidence("statement", example.statement())
                .say(
                        c.partOfPool(stuck.size()) + (stuck.size() == 1 ? " has" : " have") + " been unused for up to "
                                + Words.duration(longest)
                                + (example.inTransaction() ? ", with a transaction open," : "") + " while "
                                + example.describe() + " is "
                                + activity.kind().description() + "; it looks stuck, so give that wait a timeout.",
                        advice(activity, example.inTransaction()));
    }

    static String advice(@Nullable Activity activity, boolean inTransaction) {
        if (activity != null && activity.afterCommit()) {
            return "Spring returns the connection only after the after-commit callbacks have run. Make the listener @Async, or run it after the transactional method has returned.";
        }
        Activity.Kind doing = activity == null ? Activity.Kind.COMPUTING : activity.kind();
        if (doing == Activity.Kind.RESPONSE) {
            return "A slow client decides how long this takes. Read the whole request before the connection is borrowed, and write the response after it is returned, a page at a time if it is large.";
        }
        if (doing == Activity.Kind.LOCK) {
            return "Take the lock or the permit before the transaction begins, so that those who wait for it hold no connection.";
        }
        return (inTransaction
                        ? "Move the slow work out of the transaction: do it before the @Transactional method, or split the method into two short transactions around it."
                        : "Close the connection before the slow work starts, and borrow again afterwards.")
                + (doing.isRemote() ? " Give the call a timeout too." : "");
    }
}
