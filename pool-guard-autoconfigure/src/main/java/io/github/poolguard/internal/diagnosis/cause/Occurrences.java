package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.RemoteCall;
import io.github.poolguard.internal.support.Words;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The findings for a single occurrence of a habit in one pool, as a test shows it. They are worded by the rules that find the same habits under load.
 *
 * @param work the route or task, if it has a name
 */
public record Occurrences(String pool, int size, @Nullable String work) {

    private FindingBuilder finding(FindingKind kind) {
        return new FindingBuilder(kind, Severity.WARNING).pool(pool, null);
    }

    public Finding leak(Borrow borrow) {
        return finding(FindingKind.CONNECTION_LEAK)
                .culprit(borrow.site(), borrow.place(), work)
                .evidence("library", borrow.manner().library())
                .say(
                        "A connection of pool '" + pool + "' was borrowed by "
                                + borrow.site().place(work) + " and never closed, so " + Words.count(size, "such call")
                                + " would empty the pool for good" + ConnectionLeak.remedy(borrow),
                        ConnectionLeak.advice(borrow));
    }

    public Finding nesting(Borrow outer, Borrow inner, int depth, boolean outerInTransaction) {
        Nesting nesting = new Nesting(depth, Objects.requireNonNullElse(work, "this test"), outer, inner);
        int deadlockAt = NestedAcquisition.deadlockAt(size, nesting);
        return NestedAcquisition.describe(
                finding(FindingKind.NESTED_ACQUISITION).culprit(inner.site(), inner.place(), work),
                nesting,
                deadlockAt,
                NestedAcquisition.danger(pool, nesting, deadlockAt),
                !outerInTransaction && outer.site().requestEntityManager());
    }

    public Finding call(RemoteCall call) {
        return CallWhileHolding.describe(finding(FindingKind.CALL_WHILE_HOLDING), pool, size, call, work, null, 0);
    }

    /** A holder waits at this line for a task that borrows. */
    public Finding awaitedBorrow(Borrow holder, Place waiting, Borrow task) {
        return finding(FindingKind.CROSS_THREAD_DEADLOCK)
                .culprit(holder.site(), waiting, work)
                .evidence("awaitedBorrow", task.site().culprit())
                .say(
                        holder.site().describe(waiting, work) + " holds a connection of pool '" + pool
                                + "' while it waits for "
                                + task.describe(null)
                                + " on another thread to borrow a second, which would deadlock with " + size
                                + " such callers at once; do not hold a connection while you wait for it.",
                        CrossThreadDeadlock.TASK_ADVICE);
    }
}
