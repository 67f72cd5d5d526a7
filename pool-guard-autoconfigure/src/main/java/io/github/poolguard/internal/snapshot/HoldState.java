package io.github.poolguard.internal.snapshot;

/** Whether anybody is going to return a connection. */
public enum HoldState {
    IN_USE,
    /** It may have been handed to another thread. */
    OWNER_ENDED,
    LEAKED,
    /** For a lock or a subscription. */
    HELD_ON_PURPOSE
}
