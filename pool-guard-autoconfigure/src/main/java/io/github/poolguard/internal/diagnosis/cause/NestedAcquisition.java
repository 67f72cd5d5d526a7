package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.stack.Site;
import java.util.Optional;

/** A request or task borrows while it holds a connection of the same pool, so enough of them at once deadlock it. */
final class NestedAcquisition {

    private NestedAcquisition() {}

    static Optional<Finding> find(PoolFacts c) {
        Nesting nesting = c.pool().nesting();
        if (nesting == null) {
            return Optional.empty();
        }
        double connections = c.connections(c.recent().usage().nested());
        boolean cause = c.isShort() && c.significant(connections);
        Optional<SiteUsage> worst =
                SiteShare.of(c, site -> site.usage().nested()).map(SiteShare::worst);
        Site outer = worst.map(SiteUsage::site)
                .filter(site -> site.culprit() != null)
                .orElse(nesting.outer());
        String work = worst.map(SiteUsage::work).orElse(nesting.work());
        int held = nesting.depth() - 1;
        int deadlockAt = (int) Math.ceil((double) c.pool().capacity() / held);
        Integer workers = c.application().workers();
        Long safeSize = workers == null || workers == Application.UNBOUNDED ? null : (long) workers * held + 1;
        String nests =
                nesting.inner().place(work) + " borrows a second connection while " + outer.place(work) + " holds one";
        return Optional.of(c.finding(FindingKind.NESTED_ACQUISITION, cause ? c.severityByLoad() : Severity.INFO)
                .accountsFor(connections)
                .culprit(nesting.inner().culprit() == null ? outer : nesting.inner(), work, c.pool())
                .evidence("outerBorrow", outer.culprit())
                .evidence("innerBorrow", nesting.inner().culprit())
                .evidence("depth", nesting.depth())
                .evidence("waitersThatHoldAConnection", c.pool().nestedWaiters())
                .evidence("deadlockAtConcurrency", deadlockAt)
                .evidence("requestThreads", safeSize == null ? null : workers)
                .evidence("deadlockFreeSize", safeSize)
                .say(
                        cause
                                ? c.partOfPool(connections) + " are idle because " + nests
                                        + "; make them share one connection."
                                : "In pool '" + c.name() + "', " + nests + ", which would deadlock with " + deadlockAt
                                        + " such callers at once.",
                        (c.application().openInView() && outer.requestEntityManager()
                                        ? "Turn open-in-view off if the first borrow's transaction has ended by then. Otherwise run"
                                        : "Run")
                                + " the inner work in the outer transaction (no REQUIRES_NEW, no getConnection() of its own), or after it has ended, or on a pool of its own."
                                + " A pool cannot deadlock from threads x " + held + " + 1 connections up"
                                + (safeSize == null ? "." : ", which is " + safeSize + " for your request threads.")));
    }
}
