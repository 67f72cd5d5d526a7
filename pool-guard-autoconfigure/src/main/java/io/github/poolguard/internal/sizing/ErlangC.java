package io.github.poolguard.internal.sizing;

import io.github.poolguard.Plan;
import io.github.poolguard.internal.support.Figures;

/**
 * Waiting under Poisson arrivals and exponential holds, for when there is no trace. With demand a on c connections,
 * P(wait > t) = C(c, a) x exp(-(c - a) x t / hold).
 */
public final class ErlangC {

    private ErlangC() {}

    public static Plan.Waiting waiting(int size, double demand, double hold) {
        if (demand >= size) {
            return new Plan.Waiting(1, null, null, true);
        }
        double blocking = 1;
        for (int c = 1; c <= size; c++) {
            blocking = nextBlocking(blocking, c, demand);
        }
        double any = anyWait(blocking, size, demand);
        double meanOfWaiters = hold / (size - demand);
        return new Plan.Waiting(
                Figures.round(noticeable(blocking, size, demand, hold)),
                Figures.round(1000 * any * meanOfWaiters),
                Figures.round(1000 * meanOfWaiters * Math.log(Math.max(1, any / 0.01))),
                false);
    }

    public static int smallestSize(double demand, double hold, double target) {
        double blocking = 1;
        int size = 0;
        do {
            blocking = nextBlocking(blocking, ++size, demand);
        } while (size <= demand || noticeable(blocking, size, demand, hold) > target);
        return size;
    }

    /** Erlang B by its recurrence, which neither overflows nor loses precision. */
    private static double nextBlocking(double blocking, int size, double demand) {
        return demand * blocking / (size + demand * blocking);
    }

    private static double anyWait(double blocking, int size, double demand) {
        return size * blocking / (size - demand * (1 - blocking));
    }

    private static double noticeable(double blocking, int size, double demand, double hold) {
        return anyWait(blocking, size, demand) * Math.exp(-(size - demand) * Trace.NOTICEABLE / hold);
    }
}
