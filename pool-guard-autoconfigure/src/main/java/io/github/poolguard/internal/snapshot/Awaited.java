package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Borrow;

/**
 * Another borrow from the same pool, which a holder cannot go on without.
 *
 * @param work the unit of work that makes it
 * @param nested whether its own thread holds a connection already
 */
public record Awaited(Link link, String work, Borrow borrow, boolean nested) {

    /** What ties the holder to it. */
    public enum Link {
        SAME_THREAD,
        /** The borrower owns a Java lock that the holder wants. */
        JAVA_LOCK,
        /** The holder waits for a task, and the borrower is that task. */
        TASK
    }
}
