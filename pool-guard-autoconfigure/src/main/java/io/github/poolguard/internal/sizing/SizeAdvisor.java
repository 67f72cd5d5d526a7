package io.github.poolguard.internal.sizing;

import io.github.poolguard.Headroom;
import io.github.poolguard.Sizing;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.support.Figures;
import io.github.poolguard.internal.support.Fix;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.support.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one calculation of a pool's size. It remembers the peak of its successive traces. Not thread-safe. */
public final class SizeAdvisor {

    /** With fewer, a chance of waiting of a few per cent rests on a handful of waits. */
    private static final int FEWEST_FOR_REPLAY = 200;

    /** With fewer, not even the mean hold is known. */
    private static final int FEWEST_BORROWS = 20;

    /** A shorter trace is a burst or a cold start, and no reason for a larger pool. */
    private static final double SHORTEST_TO_GROW = 2;

    /** Traffic repeats by the day, so after one the peak has been seen. */
    private static final double DAY = 86_400;

    // How far the replayed share of waiters may be from the observed one: by chance, and by Hikari's unfair queue.
    private static final double ABSOLUTE_ERROR = 0.05;
    private static final double RELATIVE_ERROR = 0.25;

    /** The start of an incident looks like a need for more, until its cause is named. */
    private static final long LASTING_RISE = Nanos.seconds(5);

    /** While a pool is too small, its advice follows only a need that has grown by more than chance would make it. */
    private static final double NOTABLE_RISE = 1.25;

    private record Peak(int size, long at, String time) {}

    private record Verdict(int size, @Nullable Double shorterHold, String advice) {}

    private final double targetWaiting;
    private final double targetUtilization;

    /** Falling sizes at rising times, so that the next highest takes over when the highest expires. */
    private final Deque<Peak> peaks = new ArrayDeque<>();

    /** What the traffic needed when nothing was last wrong; 0 until then. */
    private int calmNeed;

    private long risingSince;

    /** What has been advised since the pool was found too small; 0 while it is not. */
    private int incidentNeed;

    public SizeAdvisor(double targetWaiting, double targetUtilization) {
        this.targetWaiting = targetWaiting;
        this.targetUtilization = targetUtilization;
    }

    /** The least that a pool is cut to once a day has been seen: twice its peak, which is only sampled. Until then 0. */
    public static int leastAfterADay(PoolSnapshot pool) {
        return pool.observedSeconds() < DAY ? 0 : 2 * Math.max(1, pool.peakInUse());
    }

    /**
     * Gives advice, unless there is nothing to go by.
     *
     * @param complete whether the trace is long enough to count as a peak
     */
    public @Nullable SizeAdvice advise(PoolToSize c, Trouble trouble, Trace trace, boolean complete) {
        boolean tooSmall = trouble.remedy() == Trouble.Remedy.LARGER_POOL;
        Trace.Observation observed = trace.observe(c.size());
        double replayed =
                trace.chanceOfWaiting(c.size(), 1, 1, (double) c.pool().gauges().timeoutMillis() / 1000);
        String doubt = doubt(trace, observed.waiting(), replayed);
        boolean replay = doubt == null;
        // Callers who are held back arrive as evenly as connections come free, so their replay asks for no slack.
        int byLaw = trace.permanent()
                + Math.max(1, Traffic.requiredSize(trace.rate() * trace.meanHold(), targetUtilization));
        int byReplay = trace.smallestSize(targetWaiting, 1);
        // Little's Law knows nothing of bursts, so even a doubted replay counts as far as the pool has carried them.
        int byTrace = replay
                ? Math.max(byReplay, heldBack(c) && c.load().atLeast(LoadLevel.SHORT) ? byLaw : 0)
                : Math.max(byLaw, Math.min(c.size(), byReplay));
        int needNow = tooSmall ? sizeToEndWaiting(c, byTrace) : 0;
        incidentNeed = tooSmall && incidentNeed > c.size() && needNow <= NOTABLE_RISE * incidentNeed + 1
                ? incidentNeed
                : needNow;
        int present = tooSmall ? incidentNeed : byTrace;
        boolean tooFresh = isTooFresh(c, present);
        boolean unexplained = trouble.cause() == null
                && present > c.size()
                && (tooFresh
                        || trace.seconds() < SHORTEST_TO_GROW
                        || trace.rate() * trace.meanHold() >= c.size() - trace.permanent());
        Double uncrowded = present > c.size() ? observed.uncrowdedHold() : null;
        boolean mayGrow = !trouble.distortsHolds() && !unexplained && uncrowded == null;
        boolean measured = trace.borrows() >= FEWEST_BORROWS && trace.seconds() > 0;
        if (!measured && !(mayGrow && (tooSmall || leastAfterADay(c.pool()) > 0))) {
            if (calmNeed == 0) {
                return null;
            }
            present = calmNeed;
        }
        Peak peak = peakAfter(complete && replay && mayGrow ? byTrace : 0, c);
        Headroom headroom = replay ? trace.headroom(c.size(), targetWaiting) : headroomByLittlesLaw(c, trace);
        Verdict verdict = mayGrow
                ? withinBudget(
                        c,
                        present,
                        peak == null ? 0 : peak.size(),
                        present > byTrace ? "borrowers are waiting now" : doubt)
                : withoutGrowing(c, trouble, trace, uncrowded, headroom);
        if (mayGrow && !tooSmall) {
            calmNeed = Math.max(present, peak == null ? 0 : peak.size());
        }
        Double shorter = verdict.shorterHold();
        String fix = verdict.size() == c.size() || (!mayGrow && verdict.size() > c.size())
                ? null
                : new Fix()
                        .poolSetting(c.propertyPrefix(), HikariSettings.MAXIMUM_POOL_SIZE, verdict.size())
                        .text("Pool '" + c.name() + "' at its recommended size.");
        return new SizeAdvice(
                verdict.size(),
                new Sizing(
                        replay ? Sizing.Method.REPLAY : Sizing.Method.LITTLES_LAW,
                        trace.borrows(),
                        Figures.round(trace.seconds()),
                        present,
                        peak == null ? null : peak.size(),
                        peak == null ? null : peak.time(),
                        c.largestThatFits(),
                        Figures.round(observed.waiting()),
                        Figures.round(replayed),
                        shorter == null ? null : Figures.round(1000 * shorter),
                        verdict.advice(),
                        fix),
                c.budgetKnown(),
                // The recorded holds know nothing of a pool that cannot supply, or that has stopped.
                measured && !(c.load() == LoadLevel.QUEUEING && trouble.remedy() == Trouble.Remedy.KEEP_SIZE)
                        ? headroom
                        : null,
                replay ? trace : null);
    }

    private boolean isTooFresh(PoolToSize c, int need) {
        boolean rising = c.load().atLeast(LoadLevel.WAITING) && need > Math.max(calmNeed, c.size());
        risingSince = !rising ? 0 : risingSince == 0 ? c.pool().at() : risingSince;
        return rising && c.pool().at() - risingSince < LASTING_RISE;
    }

    private static @Nullable String doubt(Trace trace, double observed, double replayed) {
        if (trace.borrows() < FEWEST_FOR_REPLAY) {
            return "there are too few borrows to replay";
        }
        return Math.abs(replayed - observed) <= ABSOLUTE_ERROR + RELATIVE_ERROR * Math.min(replayed, observed)
                ? null
                : "a replay disagrees with the waits observed";
    }

    private static boolean heldBack(PoolToSize c) {
        return Traffic.of(c.pool().window(), c.pool()).capped();
    }

    /** The trace is mostly from before the trouble, so the last seconds count too. The result is above the present size. */
    private int sizeToEndWaiting(PoolToSize c, int byTrace) {
        PoolSnapshot pool = c.pool();
        double demand = Math.max(
                Traffic.of(pool.recent(), pool).demand(),
                Traffic.of(pool.window(), pool).demand());
        int needed = Math.max(byTrace, Traffic.requiredSize(demand, targetUtilization) + c.size() - pool.capacity());
        // Bursts can make a pool wait although it is large enough on average.
        return needed > c.size()
                ? needed
                : c.size() + Math.max(1, Math.min(c.size(), pool.recent().peakWaiting()));
    }

    private Headroom headroomByLittlesLaw(PoolToSize c, Trace trace) {
        double factor = Math.min(
                Trace.MOST_FACTOR,
                targetUtilization
                        * Math.max(0, c.size() - trace.permanent())
                        / Math.max(1e-9, trace.rate() * trace.meanHold()));
        return Traffic.headroom(factor, trace.rate(), factor, trace.meanHold());
    }

    /** Remembers a size unless it is 0, and returns the largest of the last day. */
    private @Nullable Peak peakAfter(int size, PoolToSize c) {
        if (size > 0) {
            peaks.removeIf(peak -> peak.size() <= size);
            peaks.addLast(new Peak(size, c.pool().at(), c.time()));
        }
        peaks.removeIf(peak -> Nanos.toSeconds(c.pool().at() - peak.at()) > DAY);
        return peaks.peekFirst();
    }

    /** No smaller than the pool until a day has been seen, and no larger than the server allows. */
    private static int sizeFor(PoolToSize c, int need) {
        int least = leastAfterADay(c.pool());
        int wanted = Math.max(need, least == 0 ? c.size() : Math.min(least, c.size()));
        Integer fits = c.largestThatFits();
        return fits == null ? wanted : Math.min(wanted, fits > 0 ? fits : c.size());
    }

    private Verdict withinBudget(PoolToSize c, int present, int peak, @Nullable String whyNoReplay) {
        int needed = Math.max(present, peak);
        int size = sizeFor(c, needed);
        double seen = c.pool().observedSeconds();
        String need = "The "
                + (peak > present
                        ? "peak of the last " + (seen < DAY ? Words.duration(seen) : "day")
                        : "recorded traffic")
                + " needs "
                + (heldBack(c) ? "at least " : "") + Words.count(needed, "connection")
                + (whyNoReplay == null || peak > present
                        ? " for no more than " + Words.number(100 * targetWaiting) + "% of borrows to wait"
                        : " by Little's Law and its bursts, as " + whyNoReplay);
        Integer fits = c.largestThatFits();
        String rest;
        if (fits != null && needed > fits) {
            rest = ", but the " + (c.budgetKnown() ? "budget" : "server") + " allows " + fits
                    + "; shorten holds, or make room on the server.";
        } else if (fits != null && size == fits && size < c.size()) {
            rest = ", and the budget allows " + fits + "; cut the pool to " + fits + ".";
        } else if (size > needed) {
            rest = seen < DAY
                    ? "; keep " + size + " until a whole day has been seen."
                    : "; " + size + " allows for the " + c.pool().peakInUse() + " that were once in use or waiting.";
        } else {
            rest = !c.budgetKnown() && size > c.size()
                    ? "; check that this fits the server on every replica, as the budget is not known."
                    : ".";
        }
        return new Verdict(size, null, need + rest);
    }

    /** The size stays that of calm times. */
    private Verdict withoutGrowing(
            PoolToSize c, Trouble trouble, Trace trace, @Nullable Double uncrowded, Headroom headroom) {
        int size = sizeFor(c, calmNeed == 0 ? c.size() : calmNeed);
        if (trouble.remedy() == Trouble.Remedy.KEEP_PACE) {
            return new Verdict(
                    size,
                    null,
                    "Only background work uses this pool, and its size sets the pace; keep it unless that work is too slow.");
        }
        Usage now = c.pool().recent().usage();
        Usage calm = c.pool().baseline().usage();
        double shorter = switch (trouble.remedy()) {
            case HOLD_ONLY_FOR_DATABASE_WORK -> now.borrows() < 1 ? 0 : now.database() / now.borrows();
            case HOLD_AS_BEFORE ->
                Objects.requireNonNullElse(
                        uncrowded,
                        calm.borrows() >= FEWEST_BORROWS
                                ? calm.working() / calm.borrows()
                                : headroom.meanHoldMillis() / 1000);
            case NOT_NEEDED, LARGER_POOL, KEEP_SIZE, KEEP_PACE -> Objects.requireNonNullElse(uncrowded, 0.0);
        };
        String aside = size == c.size()
                ? ""
                : size < c.size() && Objects.equals(size, c.largestThatFits())
                        ? " The budget allows " + size + "."
                        : " In calm times " + size + " was advised.";
        if (shorter <= 0 || shorter >= trace.meanHold()) {
            return new Verdict(
                    size,
                    null,
                    "Keep the size until "
                            + (trouble.cause() == null
                                    ? "the cause of the pressure is known."
                                    : trouble.cause() + " is mended.")
                            + aside);
        }
        return new Verdict(
                size,
                shorter,
                "Shorten holds instead of growing the pool, as "
                        + (trouble.cause() != null && trouble.distortsHolds()
                                ? "the cause is " + trouble.cause()
                                : "they grow with concurrency")
                        + ": aim for a mean of " + Words.duration(shorter) + " instead of "
                        + Words.duration(trace.meanHold()) + "." + aside);
    }
}
