package io.github.poolguard.internal.snapshot;

/** Hikari's own counts and sizes; all counts are 0 until the pool starts. */
public record Gauges(
        boolean started,
        int maximum,
        int minimum,
        int total,
        int active,
        int waiting,
        long timeoutMillis,
        Supply supply) {

    /**
     * What Hikari is doing about new connections.
     *
     * @param opening whether it is trying to open one
     * @param failure changes with each failure to connect; 0 while there is none
     */
    public record Supply(boolean suspended, boolean opening, int failure) {
        public static final Supply AT_REST = new Supply(false, false, 0);
    }

    public int idle() {
        return Math.max(0, total - active);
    }
}
