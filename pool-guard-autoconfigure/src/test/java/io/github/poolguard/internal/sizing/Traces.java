package io.github.poolguard.internal.sizing;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded traffic for the models. */
public final class Traces {

    private Traces() {}

    /** Poisson arrivals and exponential holds, with the waits that a pool of this size would really give. */
    public static Trace poisson(int borrows, double rate, double hold, int size, double holdGrowthPerBusyConnection) {
        SplittableRandom random = new SplittableRandom(5);
        double[] arrivals = new double[borrows];
        float[] waits = new float[borrows];
        float[] holds = new float[borrows];
        double[] freeAt = new double[size];
        for (int i = 1; i < borrows; i++) {
            double now = arrivals[i - 1] + random.nextExponential() / rate;
            Arrays.sort(freeAt);
            arrivals[i] = now;
            waits[i] = (float) Math.max(0, freeAt[0] - now);
            holds[i] = (float) (hold
                    * random.nextExponential()
                    * (1
                            + holdGrowthPerBusyConnection
                                    * Arrays.stream(freeAt)
                                            .filter(time -> time > now)
                                            .count()));
            freeAt[0] = now + waits[i] + holds[i];
        }
        return new Trace(arrivals, waits, holds, new boolean[borrows], 1, 0);
    }

    /** Evenly spaced borrows of one length, none of which was seen to wait. */
    public static Trace paced(int borrows, double rate, double hold, int permanent, boolean nested) {
        float[] holds = new float[borrows];
        boolean[] outer = new boolean[borrows];
        Arrays.fill(holds, (float) hold);
        Arrays.fill(outer, nested);
        return new Trace(
                IntStream.range(0, borrows).mapToDouble(i -> i / rate).toArray(),
                new float[borrows],
                holds,
                outer,
                3,
                permanent);
    }
}
