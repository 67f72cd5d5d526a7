package io.github.poolguard;

/** How close a pool is to running out of connections, mildest first. */
public enum Risk {
    /** Too little traffic to judge, or Pool Guard cannot see. */
    UNKNOWN,
    /** Borrowers get connections without lasting waits. */
    LOW,
    /** The pool is short of its required size, is leaking, or cannot fill. */
    ELEVATED,
    /** Borrowers are waiting, or soon will be. */
    HIGH,
    /** Borrows are failing, or no connection comes back. */
    EXHAUSTED;

    /** Returns whether this risk is as bad as the other, or worse. */
    public boolean atLeast(Risk other) {
        return compareTo(other) >= 0;
    }
}
