package io.github.poolguard.internal.snapshot;

/** Hikari's own counts and sizes; all counts are 0 until the pool starts. */
public record Gauges(
        boolean started, int maximum, int minimum, int total, int active, int waiting, long timeoutMillis) {

    public int idle() {
        return Math.max(0, total - active);
    }
}
