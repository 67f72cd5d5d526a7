package io.github.poolguard.internal.support;

/** Conversions to and from the steady clock of {@link Jvm}. */
public final class Nanos {

    private Nanos() {}

    public static long seconds(double seconds) {
        return (long) (seconds * 1e9);
    }

    public static double toSeconds(long nanos) {
        return nanos / 1e9;
    }
}
