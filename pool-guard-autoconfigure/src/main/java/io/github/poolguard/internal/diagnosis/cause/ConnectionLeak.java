package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.LeakForecast;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Manner;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Optional;

/** Connections were left behind by the request, task or thread that borrowed them. */
final class ConnectionLeak {

    private ConnectionLeak() {}

    static Optional<Finding> find(PoolFacts c) {
        List<OpenHold> leaked = c.pool().holders(HoldState.LEAKED);
        if (leaked.isEmpty()) {
            return Optional.empty();
        }
        List<OpenHold> lost = c.pool().leftBehind();
        List<Site> sites = Ranking.byCount(lost.stream().map(OpenHold::site).filter(site -> site.culprit() != null));
        Site site = sites.isEmpty() ? Site.UNKNOWN : sites.get(0);
        List<OpenHold> there = lost.stream()
                .filter(hold -> sites.isEmpty() || hold.site().equals(site))
                .toList();
        String work = Ranking.byCount(there.stream().map(OpenHold::work)).get(0);
        OpenHold example = there.stream()
                .filter(hold -> hold.work().equals(work))
                .findFirst()
                .orElseThrow();
        Optional<LeakForecast> forecast = LeakForecast.of(c.pool());
        Double untilEmpty = forecast.map(LeakForecast::secondsUntilEmpty).orElse(null);
        return Optional.of(
                c.finding(FindingKind.CONNECTION_LEAK, c.severityByRisk())
                        .accountsFor(leaked.size() + Sessions.lockedBehind(c, hold -> hold.state() == HoldState.LEAKED))
                        .culprit(site, example.borrow().place(), work, c.pool())
                        .evidence("library", example.borrow().manner().library())
                        .evidence("inTransaction", example.inTransaction())
                        .evidence("leaked", leaked.size())
                        .evidence("oldestSeconds", leaked.get(0).ageSeconds())
                        .evidence(
                                "owner",
                                example.request()
                                        ? "the request has ended"
                                        : example.ownerEnded()
                                                ? "the task or thread has ended"
                                                : "the thread has moved on")
                        .evidence("thread", example.thread())
                        .evidence("statement", example.statement())
                        .evidence(
                                "leaksPerMinute",
                                forecast.map(leak -> 60 * leak.perSecond()).orElse(null))
                        .evidence("secondsUntilEmpty", untilEmpty)
                        .evidence(
                                "otherSites",
                                sites.stream()
                                        .skip(1)
                                        .limit(SiteShare.OTHER_SITES)
                                        .map(Site::culprit)
                                        .toList())
                        .say(
                                c.partOfPool(leaked.size()) + (leaked.size() == 1 ? " was" : " were") + " borrowed by "
                                        + site.place(work) + " and never closed"
                                        + (untilEmpty == null || untilEmpty == 0
                                                ? ""
                                                : ", which empties the pool in about " + Words.duration(untilEmpty))
                                        + remedy(example.borrow()),
                                advice(example.borrow())
                                        + " Only a restart brings leaked connections back, or protection with its reclaim-after."));
    }

    /** The end of a summary. */
    static String remedy(Borrow leak) {
        return leak.manner().way() == Manner.Way.SCROLL
                ? "; a scroll or stream needs a transaction around it."
                : "; close it on every path.";
    }

    static String advice(Borrow leak) {
        return switch (leak.manner().way()) {
            case SCROLL ->
                "Outside a transaction Hibernate keeps the connection even when the scroll or stream is closed. Read it inside a @Transactional method.";
            case MANUAL_TRANSACTION, NEW_TRANSACTION ->
                "The transaction is neither committed nor rolled back on some path. Use @Transactional or a TransactionTemplate, which end it on all.";
            case STREAM ->
                "The Stream holds the connection until it is closed, even once it has been read. Open it in a try-with-resources, or query for a list.";
            case ENTITY_MANAGER ->
                "Close the EntityManager or Session in a try-with-resources, or have Spring inject one.";
            case ID_GENERATOR, TRANSACTION, DIRECT ->
                "Use try-with-resources for the Connection, so that early returns and exceptions close it too.";
        };
    }
}
