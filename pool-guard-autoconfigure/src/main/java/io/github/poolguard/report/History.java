package io.github.poolguard.report;

import io.github.poolguard.PoolDetail;
import io.github.poolguard.sizing.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The last minutes of one pool, in a ring of primitives. Thread-safe. */
final class History {

    private static final int POINTS = 300;

    private final long[] times = new long[POINTS];
    private final float[] busy = new float[POINTS];
    private final float[] demand = new float[POINTS];
    private final int[] sizes = new int[POINTS];
    private final int[] waiting = new int[POINTS];
    private long count;

    /** Times are kept on the steady clock and shown by the latest wall time, so that they stay in order if that is set back. */
    private long epochMillisAtZero;

    synchronized void add(long epochMillis, long nanos, double busyNow, double demandNow, int size, int waiters) {
        int i = (int) (count++ % POINTS);
        times[i] = nanos / 1_000_000;
        epochMillisAtZero = epochMillis - times[i];
        busy[i] = (float) busyNow;
        demand[i] = (float) demandNow;
        sizes[i] = size;
        waiting[i] = waiters;
    }

    synchronized List<PoolDetail.Point> points() {
        List<PoolDetail.Point> points = new ArrayList<>();
        for (long n = Math.max(0, count - POINTS); n < count; n++) {
            int i = (int) (n % POINTS);
            points.add(new PoolDetail.Point(
                    epochMillisAtZero + times[i],
                    Figures.round(busy[i]),
                    Figures.round(demand[i]),
                    sizes[i],
                    waiting[i]));
        }
        return Collections.unmodifiableList(points);
    }
}
