package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.Period;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** The latest slices of a pool, and the calm baseline that older ones feed. For the sampler's thread only. */
final class Window {

    /** A slice joins the baseline only if this many more were calm, as an incident starts before anybody waits. */
    private static final int CALM_SLICES_AFTER = 3;

    /** The baseline is the last ten to twenty calm minutes: enough borrows, and still today's traffic. */
    private static final double BASELINE_SECONDS = 600;
    /** They take most of a slice's memory. */
    private static final double SITES_SECONDS = 60;
    /** About one slice. Less is too little to diagnose from. */
    private static final double MIN_TROUBLE_SECONDS = 0.8;
    /** Diagnosis needs this much, however short the window is set. */
    private static final double MIN_KEPT_SECONDS = 20;

    private final double seconds;
    private final Deque<Slice> newestFirst = new ArrayDeque<>();
    private final Deque<Slice> candidates = new ArrayDeque<>();
    private Slice baseline = new Slice();
    private Slice olderBaseline = new Slice();

    Window(double seconds) {
        this.seconds = seconds;
    }

    boolean isEmpty() {
        return newestFirst.isEmpty();
    }

    void add(Slice slice) {
        if (newestFirst.isEmpty() && slice.isIdle()) {
            return;
        }
        newestFirst.addFirst(slice);
        double age = 0;
        for (Iterator<Slice> slices = newestFirst.iterator(); slices.hasNext(); ) {
            Slice each = slices.next();
            if (age > Math.max(seconds, MIN_KEPT_SECONDS)) {
                slices.remove();
            } else if (age > SITES_SECONDS) {
                each.dropDetail();
            }
            age += each.seconds;
        }
        feedBaseline(slice);
    }

    private void feedBaseline(Slice slice) {
        if (!slice.calm) {
            candidates.clear();
            return;
        }
        candidates.addLast(slice);
        if (candidates.size() > CALM_SLICES_AFTER) {
            baseline.add(candidates.removeFirst(), true);
        }
        if (baseline.seconds > BASELINE_SECONDS && baseline.attempts > 0) {
            olderBaseline = baseline;
            baseline = new Slice();
        }
    }

    Period whole() {
        return last(seconds, false);
    }

    /** Sites and units of work are kept for a minute at most, whatever the window. */
    Period sites() {
        return last(Math.min(seconds, SITES_SECONDS), true);
    }

    /** The last seconds, but none of the calm ones before the trouble began, which would water its figures down. */
    Period troubled(double span) {
        double trouble = 0;
        for (Slice slice : newestFirst) {
            if (slice.calm && trouble >= MIN_TROUBLE_SECONDS) {
                break;
            }
            trouble += slice.seconds;
        }
        return last(Math.min(span, trouble), true);
    }

    Period last(double span, boolean withDetail) {
        Slice sum = new Slice();
        for (Slice slice : newestFirst) {
            if (sum.seconds > 0 && sum.seconds + slice.seconds / 2 > span) {
                break;
            }
            sum.add(slice, withDetail);
        }
        return sum.period();
    }

    Period baseline() {
        Slice sum = new Slice();
        sum.add(olderBaseline, true);
        sum.add(baseline, true);
        return sum.period();
    }
}
