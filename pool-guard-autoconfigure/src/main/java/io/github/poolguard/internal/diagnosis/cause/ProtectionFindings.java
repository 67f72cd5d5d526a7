package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.OpenHold;
import java.util.EnumSet;
import java.util.Set;

/** What findings say about protection. */
public final class ProtectionFindings {
    /** Those in which one unit of work takes the connections that the others need. */
    private static final Set<FindingKind> CONTAINED = EnumSet.of(
            FindingKind.WORK_WHILE_HOLDING,
            FindingKind.OPEN_IN_VIEW_HOLD,
            FindingKind.LOCK_CONTENTION,
            FindingKind.SLOW_DATABASE,
            FindingKind.CONNECTION_LEAK,
            FindingKind.NESTED_ACQUISITION,
            FindingKind.CROSS_THREAD_DEADLOCK,
            FindingKind.BORROW_FLOOD);

    private ProtectionFindings() {}

    /** For a pool without protection: mentions it in a cause that it would have contained. */
    public static Finding mention(PoolFacts c, Finding cause) {
        String work = cause.work();
        boolean othersSuffer = c.pool().sites().work().stream()
                .anyMatch(unit -> unit.servesCallers() && !unit.name().equals(work));
        // If every unit is slow, there is nobody to keep connections for.
        boolean contained = work != null
                && CONTAINED.contains(FindingKind.of(cause))
                && c.isQueueing()
                && c.size() > 1
                && othersSuffer
                && 2 * c.recent().usageOf(work).held() > c.recent().usage().held();
        return contained
                ? FindingBuilder.withEvidence(
                        cause,
                        "protection",
                        "poolguard.protection.enabled=true would have kept connections for the work that is not "
                                + work)
                : cause;
    }

    /** Eviction gives the pool its connections back, and leaves the code as wrong as it was. */
    public static Finding reclaimed(PoolFacts c, OpenHold leak) {
        return c.finding(FindingKind.CONNECTION_LEAK, Severity.WARNING)
                .culprit(leak.site(), leak.borrow().place(), leak.work())
                .evidence("inTransaction", leak.inTransaction())
                .evidence("statement", leak.statement())
                .say(
                        "Protection has taken back connections of pool '" + c.name() + "' that were borrowed by "
                                + leak.site().place(leak.work()) + " and never closed"
                                + ConnectionLeak.remedy(leak.borrow()),
                        ConnectionLeak.advice(leak.borrow()));
    }
}
