package io.github.poolguard.internal.snapshot;

/** How hard a pool is worked, mildest first. Sampling, the probe, sizing and the rules all go by this one scale. */
public enum LoadLevel {
    CALM,
    /** Above its target utilisation, though everybody is served. */
    BUSY,
    /** More waiting than a healthy, busy pool has. Costly evidence is gathered from here. */
    WAITING,
    /** It has been too small for a while, or soon will be full. Causes are looked for from here. */
    SHORT,
    /** Borrowers wait most of the time, or fail. */
    QUEUEING;

    public boolean atLeast(LoadLevel other) {
        return compareTo(other) >= 0;
    }

    public LoadLevel max(LoadLevel other) {
        return atLeast(other) ? this : other;
    }
}
