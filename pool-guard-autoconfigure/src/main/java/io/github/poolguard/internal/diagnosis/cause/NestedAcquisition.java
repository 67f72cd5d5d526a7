package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.OpenInViewOn;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Awaited;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Manner;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A request or task borrows while it holds a connection of the same pool, so enough of them at once deadlock it. */
final class NestedAcquisition {

    /** What to do, for the end of the summary and in full. */
    private record Remedy(String brief, String advice) {}

    private NestedAcquisition() {}

    private static boolean isPart(OpenHold hold) {
        return hold.awaits() != null && !CrossThreadDeadlock.isPart(hold);
    }

    private static boolean nests(OpenHold hold) {
        return hold.awaits() != null && hold.awaits().link() == Awaited.Link.SAME_THREAD;
    }

    static Optional<Finding> find(PoolFacts c) {
        Nesting seen = c.pool().nesting();
        if (seen == null) {
            return Optional.empty();
        }
        double connections = Math.min(
                c.size(),
                c.connections(c.recent().usage().nested())
                        + c.pool().holders().stream()
                                .filter(hold -> isPart(hold) && !nests(hold))
                                .count()
                        + Sessions.lockedBehind(c, NestedAcquisition::isPart));
        boolean cause = c.isShort() && c.significant(connections);
        Nesting nesting = present(c, seen);
        Borrow outer = nesting.outer();
        Borrow inner = nesting.inner();
        Borrow culprit = inner.site().culprit() == null ? outer : inner;
        int held = nesting.depth() - 1;
        int deadlockAt = deadlockAt(c.pool().capacity(), nesting);
        Integer workers = c.application().workers();
        Long safeSize = workers == null || workers == Application.UNBOUNDED ? null : (long) workers * held + 1;
        Double perSecond = c.pool()
                .sites()
                .usageOf(outer.site())
                .filter(usage -> usage.borrows() >= 1 && usage.held() > 0)
                .map(usage -> deadlockAt * usage.borrows() / usage.held())
                .orElse(null);
        FindingBuilder finding = c.finding(FindingKind.NESTED_ACQUISITION, cause ? c.severityByLoad() : Severity.INFO)
                .accountsFor(connections)
                .culprit(culprit.site(), culprit.place(), nesting.work(), c.pool())
                .evidence("waitersThatHoldAConnection", c.pool().nestedWaiters())
                .evidence("fillsPoolAtPerSecond", perSecond)
                .evidence("requestThreads", safeSize == null ? null : workers)
                .evidence("deadlockFreeSize", safeSize);
        String problem = cause
                ? c.partOfPool(connections) + " are idle because " + nests(nesting)
                : danger(c.name(), nesting, deadlockAt)
                        + (perSecond == null
                                ? ""
                                : ", as at about " + Words.number(perSecond) + " a second or in a burst");
        return Optional.of(describe(finding, nesting, deadlockAt, problem, isKeptByOpenInView(c, outer.site())));
    }

    static int deadlockAt(int size, Nesting nesting) {
        return Math.ceilDiv(size, nesting.depth() - 1);
    }

    private static String nests(Nesting nesting) {
        return nesting.inner().describe(nesting.work()) + " borrows a second connection while "
                + nesting.outer().site().place(nesting.work()) + " holds one";
    }

    static String danger(String pool, Nesting nesting, int deadlockAt) {
        return "In pool '" + pool + "', " + nests(nesting) + ", which would deadlock with " + deadlockAt
                + " such callers at once";
    }

    static Finding describe(
            FindingBuilder finding, Nesting nesting, int deadlockAt, String problem, boolean keptByOpenInView) {
        Manner inner = nesting.inner().manner();
        finding.evidence("outerBorrow", nesting.outer().site().culprit())
                .evidence("innerBorrow", nesting.inner().site().culprit())
                .evidence("library", inner.library())
                .evidence("depth", nesting.depth())
                .evidence("deadlockAtConcurrency", deadlockAt);
        if (!inner.afterCommit() && keptByOpenInView) {
            return OpenInViewOn.turnOff(
                    finding, problem + "; the first is only kept by open-in-view, so turn that off.");
        }
        Remedy remedy = remedy(inner);
        return finding.say(problem + "; " + remedy.brief() + ".", remedy.advice());
    }

    /** The pair that most holders are in now, or else the last that was seen. */
    private static Nesting present(PoolFacts c, Nesting seen) {
        List<OpenHold> nesting = c.pool().holders().stream()
                .filter(hold -> nests(hold) && hold.site().culprit() != null)
                .toList();
        if (nesting.isEmpty()) {
            return seen;
        }
        OpenHold outer = Ranking.typical(nesting, OpenHold::site);
        Borrow inner = Objects.requireNonNull(outer.awaits()).borrow();
        return new Nesting(
                seen.depth(), outer.work(), outer.borrow(), inner.equals(Borrow.UNKNOWN) ? seen.inner() : inner);
    }

    private static boolean isKeptByOpenInView(PoolFacts c, Site outer) {
        return c.application().openInView()
                && outer.requestEntityManager()
                && c.recent()
                        .usageOf(outer)
                        .filter(usage -> usage.noTransaction() > 2 * usage.inTransaction())
                        .isPresent();
    }

    private static Remedy remedy(Manner inner) {
        if (inner.afterCommit()) {
            return new Remedy(
                    "it runs after the commit but before the first is returned, so make it asynchronous",
                    "Spring returns a transaction's connection only after its after-commit listeners have run. Make the listener @Async, or call it after the transactional method has returned.");
        }
        if (inner.way() == Manner.Way.ID_GENERATOR) {
            return new Remedy(
                    "use a sequence or an identity column",
                    "A generator that keeps its values in a table works in a transaction of its own. Use GenerationType.SEQUENCE where the server has sequences, and otherwise IDENTITY or UUID.");
        }
        if (inner.library() != null) {
            return new Remedy(
                    "give " + inner.library() + " a pool of its own",
                    "It works in a transaction of its own on purpose, so do not make it share yours. Give it a small DataSource of its own, or call it after the transaction has ended.");
        }
        if (inner.way() == Manner.Way.NEW_TRANSACTION) {
            return new Remedy(
                    "make them share one connection",
                    "REQUIRES_NEW takes a second connection. Let the inner work join the outer transaction. If it must commit by itself, run it before or after the outer one, or on a pool of its own.");
        }
        return new Remedy(
                "make them share one connection",
                "Pass the first connection on, or use JdbcTemplate or DataSourceUtils.getConnection() inside one transaction. Or close the first, with its stream or result set, before the second is borrowed.");
    }
}
