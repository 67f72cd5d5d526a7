package io.github.poolguard.tracking;

/** Conversions to and from the tracker's clock. */
final class Nanos {

    private Nanos() {}

    static long seconds(double seconds) {
        return (long) (seconds * 1e9);
    }

    static double toSeconds(long nanos) {
        return nanos / 1e9;
    }
}
