package io.github.poolguard.internal.sizing;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A least-squares line through the last two minutes of utilisation. Not thread-safe. */
public final class Trend {

    /** With one minute, a healthy pool gave false alarms. */
    private static final double SPAN = 120;
    /** A slope this far from 0 is seldom chance. */
    private static final double STANDARD_ERRORS = 3;
    /** Two minutes of data say nothing of what is further off than this. */
    private static final double HORIZON = 900;
    /** A point for each second of the span, and a few to spare. */
    private static final int CAPACITY = 128;
    /** The last points, which show whether the rise is still going on. */
    private static final int RECENT = 5;

    private final double[] times = new double[CAPACITY];
    private final double[] values = new double[CAPACITY];
    private int count;
    private double pendingSeconds;
    private double pendingSum;
    private double now;

    /** Adds a stretch of time; short ones are gathered into points of about a second. */
    public void add(double seconds, double utilization) {
        now += seconds;
        pendingSeconds += seconds;
        pendingSum += seconds * utilization;
        if (pendingSeconds < 0.9) {
            return;
        }
        int old = 0;
        while (old < count && (now - times[old] > SPAN || count - old == CAPACITY)) {
            old++;
        }
        count -= old;
        System.arraycopy(times, old, times, 0, count);
        System.arraycopy(values, old, values, 0, count);
        times[count] = now - pendingSeconds / 2;
        values[count++] = pendingSum / pendingSeconds;
        pendingSeconds = 0;
        pendingSum = 0;
    }

    /** Returns the seconds until utilisation reaches 1, if a full span shows a steady and significant rise. */
    public @Nullable Double secondsToSaturation() {
        if (now < SPAN || count < SPAN / 2) {
            return null;
        }
        double meanTime = 0;
        double mean = 0;
        for (int i = 0; i < count; i++) {
            meanTime += times[i] / count;
            mean += values[i] / count;
        }
        double timeSquares = 0;
        double products = 0;
        double squares = 0;
        double bestStep = 0;
        double before = 0;
        for (int i = 0; i < count; i++) {
            timeSquares += (times[i] - meanTime) * (times[i] - meanTime);
            products += (times[i] - meanTime) * (values[i] - mean);
            squares += (values[i] - mean) * (values[i] - mean);
            bestStep = i == 0 ? 0 : Math.max(bestStep, before * before * count / (i * (double) (count - i)));
            before += values[i] - mean;
        }
        double slope = products / timeSquares;
        double explained = slope * products;
        double error = Math.sqrt(Math.max(0, squares - explained) / (count - 2) / timeSquares);
        // A step to a new level has a significant slope too, but is going nowhere.
        if (slope <= STANDARD_ERRORS * error + 1e-9 || explained <= bestStep) {
            return null;
        }
        // A line that is fitted to the past must not outlive the load that drew it.
        if (Arrays.stream(values, count - RECENT, count).average().orElse(0) < mean) {
            return null;
        }
        double seconds = Math.max(0, (1 - mean) / slope - (now - meanTime));
        return seconds > HORIZON ? null : seconds;
    }
}
