package io.github.poolguard.internal.report;

import io.github.poolguard.PoolDetail;
import io.github.poolguard.internal.sizing.Traffic;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.support.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The last minutes of one pool, in a ring of primitives. Thread-safe. */
final class History {

    /** Five minutes, at one a second. */
    private static final int POINTS = 300;

    private final long[] times = new long[POINTS];
    private final float[] busy = new float[POINTS];
    private final float[] demand = new float[POINTS];
    private final int[] sizes = new int[POINTS];
    private final int[] waiting = new int[POINTS];
    private long count;

    /** Times are kept on the steady clock and shown by the latest wall time, so that they stay in order if that is set back. */
    private long epochMillisAtZero;

    synchronized void add(long epochMillis, PoolSnapshot pool) {
        Period latest = pool.latest();
        int i = (int) (count++ % POINTS);
        times[i] = pool.at() / 1_000_000;
        epochMillisAtZero = epochMillis - times[i];
        // A sample that comes late brings time that was held before it.
        busy[i] = (float) Math.min(
                Math.max(pool.gauges().maximum(), pool.gauges().total()),
                latest.perSecond(latest.usage().held()));
        demand[i] = (float) Traffic.of(latest, pool).demand();
        sizes[i] = pool.gauges().maximum();
        waiting[i] = latest.peakWaiting();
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
