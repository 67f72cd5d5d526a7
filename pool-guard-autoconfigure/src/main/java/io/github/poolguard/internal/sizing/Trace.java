package io.github.poolguard.internal.sizing;

import io.github.poolguard.Headroom;
import io.github.poolguard.Plan;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.Recording;
import io.github.poolguard.internal.support.Figures;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Recorded borrows, replayed through a first-come, first-served queue of c connections. Replay assumes that holds do not
 * depend on concurrency, and overstates waiting where a thread borrows again at once; {@link #observe} is the check on
 * both. Immutable.
 */
public final class Trace {

    /** A wait shorter than this does not count. */
    public static final double NOTICEABLE = 0.001;

    /** With a connection free, a shorter wait is Hikari's liveness check and no queue. */
    private static final double LIVENESS_CHECK = 0.02;

    /** Holds that are this much longer in a crowd grow with concurrency. */
    private static final double GROWTH = 1.5;
    /** For a mean whose error can be estimated. */
    private static final int FEWEST_TO_COMPARE = 30;
    /** Headroom is given within the limits of a plan's load. */
    private static final double LEAST_FACTOR = 0.01;

    static final double MOST_FACTOR = 100;

    /**
     * What really happened.
     *
     * @param waiting the share of borrows that queued
     * @param uncrowdedHold the mean hold at low concurrency, if holds are clearly longer at high concurrency
     */
    public record Observation(double waiting, @Nullable Double uncrowdedHold) {}

    private final double[] arrivals;
    private final float[] waits;
    private final float[] holds;
    private final boolean[] served;
    private final int permanent;
    private final int deadlockFreeSize;
    private final double meanHold;

    /**
     * Takes over the arrays, which hold seconds in order of arrival.
     *
     * @param holds NaN for a borrow that got no connection
     * @param outer whether the borrower went on to take further connections, {@code depth} in all
     */
    public Trace(double[] arrivals, float[] waits, float[] holds, boolean[] outer, int depth, int permanent) {
        this.arrivals = arrivals;
        this.waits = waits;
        this.holds = holds;
        this.permanent = permanent;
        this.served = new boolean[holds.length];
        int[] known = new int[holds.length];
        int knownCount = 0;
        for (int i = 0; i < holds.length; i++) {
            served[i] = !Float.isNaN(holds[i]);
            if (served[i]) {
                known[knownCount++] = i;
            }
        }
        SplittableRandom random = new SplittableRandom(1);
        TimeHeap outers = new TimeHeap();
        int mostOuters = 0;
        double sum = 0;
        for (int i = 0; i < holds.length; i++) {
            if (!served[i]) {
                // It would have held a connection like any other.
                holds[i] = knownCount == 0 ? 0 : holds[known[random.nextInt(knownCount)]];
            }
            if (outer[i]) {
                outers.removeUpTo(arrivals[i]);
                outers.add(arrivals[i] + holds[i]);
                mostOuters = Math.max(mostOuters, outers.size());
            }
            sum += holds[i];
        }
        this.meanHold = sum / Math.max(1, holds.length);
        this.deadlockFreeSize = permanent + mostOuters * Math.max(1, depth - 1) + 1;
    }

    static Trace of(Recording recording, @Nullable Nesting nesting) {
        Recording.Columns columns = recording.columns();
        return new Trace(
                columns.arrivals,
                columns.waits,
                columns.holds,
                columns.outer,
                nesting == null ? 1 : nesting.depth(),
                recording.permanent());
    }

    public int borrows() {
        return arrivals.length;
    }

    public double seconds() {
        return arrivals.length < 2 ? 0 : Math.max(0, arrivals[arrivals.length - 1]);
    }

    public double meanHold() {
        return meanHold;
    }

    public int permanent() {
        return permanent;
    }

    public double rate() {
        return seconds() == 0 ? 0 : (arrivals.length - 1) / seconds();
    }

    public Observation observe(int size) {
        int[] crowd = new int[arrivals.length];
        TimeHeap present = new TimeHeap();
        int waited = 0;
        for (int i = 0; i < arrivals.length; i++) {
            present.removeUpTo(arrivals[i]);
            crowd[i] = Math.min(size, present.size() + permanent);
            waited += waits[i] > (crowd[i] == size ? NOTICEABLE : LIVENESS_CHECK) ? 1 : 0;
            present.add(arrivals[i] + waits[i] + (served[i] ? holds[i] : 0));
        }
        return new Observation((double) waited / Math.max(1, arrivals.length), uncrowdedHold(crowd, size));
    }

    /** An independent hold does not depend on how many were there before it, so the two ends of the range must agree. */
    private @Nullable Double uncrowdedHold(int[] crowd, int size) {
        double[][] byCrowd = new double[Arrays.stream(crowd).max().orElse(0) + 1][3];
        for (int i = 0; i < crowd.length; i++) {
            if (served[i]) {
                double[] sums = byCrowd[Math.min(crowd[i], size - 1)];
                sums[0]++;
                sums[1] += holds[i];
                sums[2] += (double) holds[i] * holds[i];
            }
        }
        double[] low = end(byCrowd, 0, 1);
        double[] high = end(byCrowd, byCrowd.length - 1, -1);
        if (low[0] < FEWEST_TO_COMPARE || high[0] < FEWEST_TO_COMPARE) {
            return null;
        }
        double lowMean = low[1] / low[0];
        double highMean = high[1] / high[0];
        double error = Math.sqrt((low[2] / low[0] - lowMean * lowMean) / low[0]
                + (high[2] / high[0] - highMean * highMean) / high[0]
                + 1e-18);
        // Under a millisecond, a busy CPU of our own is as likely a reason as the server.
        return highMean > GROWTH * lowMean && highMean - lowMean > Math.max(NOTICEABLE, 5 * error) ? lowMean : null;
    }

    /** Sums the classes at one end of the range until they hold a twentieth of the borrows. */
    private double[] end(double[][] byCrowd, int from, int step) {
        double[] sums = new double[3];
        for (int i = from;
                i >= 0 && i < byCrowd.length && sums[0] < Math.max(FEWEST_TO_COMPARE, arrivals.length / 20);
                i += step) {
            for (int k = 0; k < sums.length; k++) {
                sums[k] += byCrowd[i][k];
            }
        }
        return sums;
    }

    /** The share of borrows that would wait, with arrivals this many times as dense and holds this many times as long. */
    public double chanceOfWaiting(int size, double load, double holdFactor, double timeout) {
        return replay(size, load, holdFactor, timeout, null);
    }

    public Plan.Waiting waiting(int size, double load, double timeout) {
        float[] all = new float[arrivals.length];
        double chance = Figures.round(replay(size, load, 1, timeout, all));
        if (rate() * load * meanHold >= size - permanent) {
            return new Plan.Waiting(chance, null, null, true);
        }
        Arrays.sort(all);
        double mean = IntStream.range(0, all.length)
                .mapToDouble(i -> all[i])
                .average()
                .orElse(0);
        return new Plan.Waiting(
                chance,
                Figures.round(1000 * mean),
                Figures.round(1000.0 * all[(int) (0.99 * (all.length - 1))]),
                false);
    }

    private double replay(int size, double load, double holdFactor, double timeout, float @Nullable [] each) {
        int connections = size - permanent;
        if (connections <= 0) {
            return 1;
        }
        TimeHeap busyUntil = new TimeHeap();
        double pace = 1 / load;
        int waited = 0;
        for (int i = 0; i < arrivals.length; i++) {
            double arrival = arrivals[i] * pace;
            boolean queue = busyUntil.size() == connections;
            double wait = queue ? Math.max(0, busyUntil.earliest() - arrival) : 0;
            waited += wait > NOTICEABLE ? 1 : 0;
            if (each != null) {
                each[i] = (float) Math.min(wait, timeout);
            }
            if (wait < timeout) {
                if (queue) {
                    busyUntil.removeEarliest();
                }
                busyUntil.add(arrival + wait + holds[i] * holdFactor);
            }
        }
        return (double) waited / Math.max(1, arrivals.length);
    }

    /** The smallest pool at which no more than the target share would wait, and nested borrows cannot deadlock. */
    public int smallestSize(double target, double load) {
        IntPredicate enough = size -> chanceOfWaiting(size, load, 1, Double.POSITIVE_INFINITY) <= target;
        // A queue is unstable up to the mean demand, and no trace needs more than one connection for each borrow.
        int tooFew = permanent + (int) Math.min(arrivals.length, 0.9 * rate() * load * meanHold);
        int step = Math.max(1, (tooFew - permanent) / 4);
        while (!enough.test(tooFew + step)) {
            tooFew += step;
            step *= 2;
        }
        int sufficient = tooFew + step;
        while (sufficient - tooFew > 1) {
            int middle = (tooFew + sufficient) >>> 1;
            if (enough.test(middle)) {
                sufficient = middle;
            } else {
                tooFew = middle;
            }
        }
        return Math.max(sufficient, deadlockFreeSize);
    }

    public Headroom headroom(int size, double target) {
        double load = largest(factor -> chanceOfWaiting(size, factor, 1, Double.POSITIVE_INFINITY) <= target, size);
        double hold = largest(factor -> chanceOfWaiting(size, 1, factor, Double.POSITIVE_INFINITY) <= target, size);
        return Traffic.headroom(load, rate(), hold, meanHold);
    }

    private double largest(DoublePredicate meetsTarget, int size) {
        // Never past full utilisation, which a short trace could otherwise absorb in its queue.
        double high =
                Math.min(MOST_FACTOR, Math.max(LEAST_FACTOR, (size - permanent) / Math.max(1e-9, rate() * meanHold)));
        double low = 0;
        for (int i = 0; i < 7; i++) {
            double middle = (low + high) / 2;
            if (meetsTarget.test(middle)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
