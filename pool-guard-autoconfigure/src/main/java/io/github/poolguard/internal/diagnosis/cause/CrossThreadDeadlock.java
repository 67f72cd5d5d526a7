package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Awaited;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Holders wait for other threads, and those wait for the pool. */
final class CrossThreadDeadlock {

    static final String TASK_ADVICE =
            "Wait for the task before the transaction begins or after it has ended, or do its work on the same thread, where it shares the connection.";

    private CrossThreadDeadlock() {}

    /** A lock's owner that holds a connection itself is nesting. */
    static boolean isPart(OpenHold hold) {
        Awaited awaited = hold.awaits();
        return awaited != null
                && (awaited.link() == Awaited.Link.TASK
                        || (awaited.link() == Awaited.Link.JAVA_LOCK && !awaited.nested()));
    }

    static Optional<Finding> find(PoolFacts c) {
        List<OpenHold> tied =
                c.pool().holders().stream().filter(CrossThreadDeadlock::isPart).toList();
        Set<Site> sites = tied.stream().map(OpenHold::site).collect(Collectors.toSet());
        // Those that have not been looked at yet are taken to do as the others from their site.
        long unseen = c.pool().holders().stream()
                .filter(hold -> sites.contains(hold.site()) && hold.activity() == null && !hold.inDriver())
                .count();
        double connections = tied.size() + (double) unseen + Sessions.lockedBehind(c, CrossThreadDeadlock::isPart);
        if (tied.isEmpty() || !c.isShort() || !c.significant(connections)) {
            return Optional.empty();
        }
        OpenHold holder = Ranking.typical(tied, OpenHold::place);
        Awaited awaited = Objects.requireNonNull(holder.awaits());
        boolean lock = awaited.link() == Awaited.Link.JAVA_LOCK;
        String other = awaited.borrow().describe(awaited.work());
        return Optional.of(c.finding(FindingKind.CROSS_THREAD_DEADLOCK, c.severityByLoad())
                .accountsFor(connections)
                .culprit(holder.site(), holder.place(), holder.work(), c.pool())
                .evidence("waitsFor", lock ? "a Java lock" : "a task")
                .evidence("awaitedBorrow", awaited.borrow().site().place(awaited.work()))
                .evidence("awaitedWork", awaited.work())
                .evidence("awaitedPath", awaited.borrow().place().path())
                .say(
                        c.partOfPool(connections) + " are held by " + holder.describe() + " while it waits for "
                                + (lock
                                        ? "a Java lock whose owner, " + other
                                                + ", waits for a connection; take the lock first."
                                        : other
                                                + " on another thread, which waits for a connection; do not hold a connection while you wait for it."),
                        lock
                                ? "Take the lock and the connection in the same order everywhere: the lock first, outside the transaction."
                                : TASK_ADVICE
                                        + (c.application().openInView()
                                                        && holder.site().requestEntityManager()
                                                ? " With open-in-view a request keeps its connection after the transaction, so turn that off too."
                                                : "")));
    }
}
