package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.Waiters;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Optional;

/** One unit of work brings most of the waiters, with holds that are no longer than usual. */
final class BorrowFlood {

    private static final double MOST_WAITERS = 2.0 / 3;

    /** It asks for so many pools more than there is. Less than that, a larger pool can carry. */
    private static final double SURGE = 2;

    /** The rest of the traffic varies by less than this on its own. */
    private static final double GROWN = 2;

    /** Fewer are no past to compare with. */
    private static final int BASELINE_BORROWS = 20;

    /** A route whose queue stands at so many times the pool has taken most of the request threads. */
    private static final int LONG_QUEUE = 10;

    private BorrowFlood() {}

    /** Names a unit that floods the pool, if its holds are ordinary. */
    static Optional<Finding> find(PoolFacts c, Waiters unit) {
        return SiteShare.ofDatabaseWork(c)
                .filter(_ -> SlowDatabase.suspects(c).isEmpty())
                .map(_ -> describe(c, unit));
    }

    static boolean floods(PoolFacts c, Waiters unit) {
        return hasSurged(c, unit) || keepsAQueue(c, unit);
    }

    static boolean isLongQueue(PoolFacts c, int waiters) {
        return waiters >= LONG_QUEUE * c.size();
    }

    static boolean doesMostOfTheWork(PoolFacts c, String unit) {
        return 2 * c.recent().usageOf(unit).working()
                > c.recent().usage().held() - c.recent().usage().onPurpose();
    }

    /** The unit that brings most of the waiters and of the work. */
    static Optional<Waiters> suspect(PoolFacts c) {
        // Those whom protection has just refused would be waiting.
        List<Waiters> queue = c.pool().waiters().stream()
                .map(unit -> unit.plus((int) c.recent().refusalsOf(unit.work())))
                .toList();
        int all = queue.stream().mapToInt(Waiters::count).sum();
        return queue.stream()
                .limit(1)
                .filter(unit -> c.isQueueing()
                        && unit.count() >= Math.max(c.pool().capacity(), MOST_WAITERS * all)
                        && doesMostOfTheWork(c, unit.work())
                        && c.recent().usageOf(unit.work()).borrows() >= 1
                        && !(unit.servesCallers() && isOrdinaryGrowth(c, unit)))
                .findFirst();
    }

    /** A route that is all of the traffic, or that has grown along with the rest, is no flood. */
    private static boolean isOrdinaryGrowth(PoolFacts c, Waiters unit) {
        Period calm = c.pool().baseline();
        double othersBefore = calm.usage().borrows() - calm.usageOf(unit.work()).borrows();
        double othersNow =
                c.recent().usage().borrows() - c.recent().usageOf(unit.work()).borrows();
        boolean alone =
                c.pool().waiters().size() == 1 && c.pool().sites().work().size() == 1;
        return alone
                || (othersBefore >= BASELINE_BORROWS
                        && c.connections(othersNow) >= GROWN * calm.perSecond(othersBefore));
    }

    /** Borrowers arrived many times faster than they could be served. */
    static boolean hasSurged(PoolFacts c, Waiters unit) {
        // A route's surge soon stops at the web server's threads. A job that has stopped keeps a queue,
        // and one whose queue goes on growing slowly had its fast second from a hiccup, such as a cold start.
        Period latest = c.pool().latest();
        double growth = unit.servesCallers()
                ? c.pool().pressure().fastestGrowth() + latest.perSecond((double) latest.refusalsOf(unit.work()))
                : latest.perSecond(latest.attempts() - latest.usage().borrows());
        return growth * meanHold(c, unit) >= SURGE * c.pool().capacity();
    }

    /** So many run at once that they keep a queue standing, whatever the rate. */
    private static boolean keepsAQueue(PoolFacts c, Waiters unit) {
        Period calm = c.pool().baseline();
        boolean wasMinor = calm.usage().borrows() >= BASELINE_BORROWS
                && 2 * calm.usageOf(unit.work()).borrows() < calm.usage().borrows();
        return !c.pool().latest().queueGrew() && (!unit.servesCallers() || (wasMinor && isLongQueue(c, unit.count())));
    }

    private static double meanHold(PoolFacts c, Waiters unit) {
        Usage usage = c.recent().usageOf(unit.work());
        return usage.working() / usage.borrows();
    }

    private static Finding describe(PoolFacts c, Waiters unit) {
        Usage usage = c.recent().usageOf(unit.work());
        Period calm = c.pool().baseline();
        Borrow borrow = c.recent().sites().stream()
                .filter(site -> unit.work().equals(site.work()) && site.site().culprit() != null)
                .map(SiteUsage::borrow)
                .findFirst()
                .orElse(unit.borrow());
        int limit = Math.max(1, c.pool().capacity() / 2);
        return c.finding(FindingKind.BORROW_FLOOD, c.severityByLoad())
                .accountsFor(c.connections(usage.held()))
                .culprit(borrow.site(), borrow.place(), unit.work(), c.pool())
                .evidence("waitersOfThisWork", unit.count())
                .evidence("waiting", c.pool().pressure().waiting())
                .evidence("meanHoldMillis", usage.meanHoldMillis())
                .evidence("borrowsPerSecond", c.connections(usage.borrows()))
                .evidence(
                        "calmBorrowsPerSecond",
                        calm.seconds() == 0
                                ? null
                                : calm.perSecond(calm.usageOf(unit.work()).borrows()))
                .evidence("concurrencyLimit", limit)
                .say(
                        unit.count() + " borrowers from " + unit.work()
                                + (c.recent().refusalsOf(unit.work()) > 0
                                        ? " are queueing or were just refused"
                                        : " are queueing")
                                + " for pool '" + c.name()
                                + "' at " + borrow.site().place(unit.work())
                                + ", each keeping a connection for a normal "
                                + Words.duration(meanHold(c, unit)) + "; let at most " + limit
                                + " of them run at once.",
                        unit.servesCallers()
                                ? "Find out who sends this route so much: retries, a crawler, or a cache that has expired. Cache its answer, or limit it to "
                                        + limit + " at once and refuse the rest."
                                : "Bound this work to " + limit
                                        + " at once, with an executor of that size or a Semaphore that is taken before the transaction. Or do it in batches, or on a pool of its own.");
    }
}
