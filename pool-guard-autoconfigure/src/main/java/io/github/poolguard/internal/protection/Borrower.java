package io.github.poolguard.internal.protection;

/** One borrow as the policy sees it, while it waits and while it holds. Not thread-safe. */
abstract class Borrower {
    final Unit unit;

    /** Equal for the borrows of one request or task on one thread. */
    final Object owner;

    /** Only a request may be refused. */
    final boolean request;

    /** When it arrived, and once it is admitted, when that was. */
    long since;

    /** The connections that its owner already held. */
    int depth;

    /** How many its unit held with it, if that used up its share of the pool; otherwise 0. */
    int level;

    Borrower(Unit unit, Object owner, boolean request, long since) {
        this.unit = unit;
        this.owner = owner;
        this.request = request;
        this.since = since;
    }

    /** Whether its request or task has ended without returning it. */
    abstract boolean isLeftBehind();

    /** Called once for each borrower that has arrived and is not withdrawn. */
    abstract void decided(Decision decision);
}
