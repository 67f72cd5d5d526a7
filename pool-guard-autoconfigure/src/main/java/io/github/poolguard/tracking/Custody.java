package io.github.poolguard.tracking;

/** Whether anybody is going to return a connection. */
public enum Custody {
    WORKING,
    /** Its owner has ended, but it may have been handed to another thread. */
    ORPHANED,
    LEAKED,
    /** Held on purpose, for a lock or a subscription. */
    PARKED
}
