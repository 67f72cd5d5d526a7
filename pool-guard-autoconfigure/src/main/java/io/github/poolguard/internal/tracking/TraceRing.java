package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.Recording;
import io.github.poolguard.internal.support.Nanos;
import java.util.Arrays;

/** The latest borrows in order of arrival. It grows with use, so that a quiet pool stays small. For the sampler's thread only. */
final class TraceRing {

    /** Half a megabyte, and enough to estimate a chance of waiting of one in a thousand. */
    private static final int CAPACITY = 32_768;

    /** A quiet pool's trace reaches back beyond the window, until it has this many borrows or is this old. */
    private static final int WANTED = 1000;

    private static final long OLDEST = Nanos.seconds(600);

    /** The first requests pile up behind class loading, so they are left out as soon as there are enough others. */
    private static final long COLD_START = Nanos.seconds(2);

    private static final int ENOUGH_WHEN_WARM = 200;

    private long[] arrivals = new long[16];
    private float[] waits = new float[16];
    private float[] holds = new float[16];
    private boolean[] outer = new boolean[16];
    private long count;
    private long first;
    private long firstArrival;

    /** Adds a borrow, and returns its number. */
    long add(Hold hold, long now) {
        if (count == arrivals.length && count < CAPACITY) {
            int length = 2 * arrivals.length;
            arrivals = Arrays.copyOf(arrivals, length);
            waits = Arrays.copyOf(waits, length);
            holds = Arrays.copyOf(holds, length);
            outer = Arrays.copyOf(outer, length);
        }
        int i = slot(count);
        if (count == first) {
            firstArrival = hold.arrivedAt;
        }
        arrivals[i] = hold.arrivedAt;
        outer[i] = false;
        update(count++, hold, now);
        return count - 1;
    }

    void update(long number, Hold hold, long now) {
        if (has(number)) {
            long until = hold.endedAt() == 0 ? now : hold.endedAt();
            long acquired = hold.acquiredAt();
            waits[slot(number)] =
                    (float) Nanos.toSeconds(Math.max(0, (acquired == 0 ? until : acquired) - hold.arrivedAt));
            holds[slot(number)] = acquired == 0 ? Float.NaN : (float) Nanos.toSeconds(Math.max(0, until - acquired));
        }
    }

    /** Notes that a borrow's owner took a further connection. */
    void markOuter(long number) {
        if (has(number)) {
            outer[slot(number)] = true;
        }
    }

    /** Leaves out a borrow's hold, which is counted as permanent instead. */
    void dropHold(long number) {
        if (has(number)) {
            holds[slot(number)] = 0;
        }
    }

    /** Forgets what has been recorded, as it has a gap or is not the pool's ordinary traffic. */
    void restart() {
        first = count;
    }

    /** The number of the first borrow that {@link #copy} would take, of those that arrived after {@code since}. */
    long start(long since, long now, long window) {
        long start = count;
        while (has(start - 1)
                && arrivals[slot(start - 1)] > since
                && now - arrivals[slot(start - 1)] <= (count - start < WANTED ? Math.max(window, OLDEST) : window)) {
            start--;
        }
        long warm = start;
        while (warm < count && arrivals[slot(warm)] - Math.max(firstArrival, since) < COLD_START) {
            warm++;
        }
        return count - warm >= ENOUGH_WHEN_WARM ? warm : start;
    }

    Recording copy(long start, int permanent) {
        int length = (int) (count - start);
        Recording.Columns columns = new Recording.Columns(length);
        for (int i = 0; i < length; i++) {
            int slot = slot(start + i);
            columns.arrivals[i] = Nanos.toSeconds(arrivals[slot] - arrivals[slot(start)]);
            columns.waits[i] = waits[slot];
            columns.holds[i] = holds[slot];
            columns.outer[i] = outer[slot];
        }
        return new Recording(columns, permanent);
    }

    private boolean has(long number) {
        return number >= first && number >= count - arrivals.length;
    }

    private int slot(long number) {
        return (int) (number & (arrivals.length - 1));
    }
}
