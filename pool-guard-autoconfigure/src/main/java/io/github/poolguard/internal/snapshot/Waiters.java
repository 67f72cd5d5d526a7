package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Borrow;

/**
 * The borrowers of one unit of work that are waiting.
 *
 * @param servesCallers whether it is a request and not a job
 * @param borrow that of one of them
 * @param checking how many were last seen waiting for an idle connection to answer Hikari's check
 */
public record Waiters(String work, int count, boolean servesCallers, Borrow borrow, int checking) {

    public Waiters plus(int more) {
        return new Waiters(work, count + more, servesCallers, borrow, checking);
    }
}
