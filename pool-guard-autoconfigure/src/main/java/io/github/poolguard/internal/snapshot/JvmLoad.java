package io.github.poolguard.internal.snapshot;

/**
 * How freely the JVM has run in the last seconds.
 *
 * @param lateSeconds how long a thread that was due to run waited for a CPU, on average
 * @param collectingShare the part of the time that went on pauses for garbage collection
 */
public record JvmLoad(double lateSeconds, double collectingShare, double classesPerSecond, int cores) {

    public static final JvmLoad FREE = new JvmLoad(0, 0, 0, 1);

    /** A busy machine wakes a thread within a few milliseconds. */
    private static final double LATE = 0.015;

    /** Collectors aim for this at most. */
    private static final double USUAL_COLLECTING = 0.1;

    private static final double COLLECTING = 0.25;

    /** A warm application loads next to none. */
    private static final double LOADING = 50;

    public boolean shortOfCpu() {
        return lateSeconds >= LATE;
    }

    public boolean collecting() {
        // Pauses make threads late too, and are then the nearer cause.
        return collectingShare >= (shortOfCpu() ? USUAL_COLLECTING : COLLECTING);
    }

    public boolean warmingUp() {
        return classesPerSecond >= LOADING;
    }
}
