package io.github.poolguard.internal.support;

/** Rounds measurements to what they can claim. */
public final class Figures {

    private Figures() {}

    /** Keeps three decimals, or three significant digits of a smaller value. */
    public static double round(double value) {
        if (!Double.isFinite(value) || Math.abs(value) < 1e-9) {
            return 0;
        }
        double scale = Math.abs(value) >= 0.1 ? 1000 : Math.pow(10, 2 - Math.floor(Math.log10(Math.abs(value))));
        return Math.rint(value * scale) / scale;
    }
}
