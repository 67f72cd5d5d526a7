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

    private record Peak(int size, long at, String time) {}

    private record Verdict(int size, @Nullable Double shorterHold, String advice) {}

    private final double targetWaiting;
    private final double targetUtilization;

    /** Falling sizes at rising times, so that the next highest takes over when the highest expires. */
    private final Deque<Peak> peaks = new ArrayDeque<>();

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
        int byTrace = Math.max(
                size(trace, replay, 1), heldBack(c) && c.load().atLeast(LoadLevel.SHORT) ? size(trace, false, 1) : 0);
        int present = tooSmall ? sizeToEndWaiting(c, byTrace) : byTrace;
        boolean unexplained = trouble.cause() == null
                && present > c.size()
                && (trace.seconds() < SHORTEST_TO_GROW
                        || trace.rate() * trace.meanHold() >= c.size() - trace.permanent());
        Double uncrowded = present > c.size() ? observed.uncrowdedHold() : null;
        boolean mayGrow = !trouble.distortsHolds() && !unexplained && uncrowded == null;
        boolean measured = trace.borrows() >= FEWEST_BORROWS && trace.seconds() > 0;
        if (!measured && !(mayGrow && (tooSmall || leastAfterADay(c.pool()) > 0))) {
            return null;
        }
        Peak peak = peakAfter(complete && replay && mayGrow ? byTrace : 0, c);
        Headroom headroom = replay ? trace.headroom(c.size(), targetWaiting) : headroomByLittlesLaw(c, trace);
        Verdict verdict = mayGrow
                ? withinBudget(
                        c,
                        present,
                        peak == null ? 0 : peak.size(),
                        present > byTrace ? "borrowers are waiting now" : doubt)
                : withoutGrowing(c, trouble, trace, replay, uncrowded, headroom);
        Double shorter = verdict.shorterHold();
        String fix = verdict.size() == c.size() || shorter != null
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
                measured ? headroom : null,
                replay ? trace : null);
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

    private int size(Trace trace, boolean replay, double holdFactor) {
        return replay
                ? trace.smallestSize(targetWaiting, 1, holdFactor)
                : trace.permanent()
                        + Math.max(
                                1,
                                Traffic.requiredSize(trace.rate() * trace.meanHold() * holdFactor, targetUtilization));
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

    private Verdict withinBudget(PoolToSize c, int present, int peak, @Nullable String whyNoReplay) {
        int needed = Math.max(present, peak);
        String need = "The " + (peak > present ? "peak of the last day" : "recorded traffic") + " needs "
                + (heldBack(c) ? "at least " : "") + Words.count(needed, "connection")
                + (whyNoReplay == null || peak > present
                        ? " for no more than " + Words.number(100 * targetWaiting) + "% of borrows to wait"
                        : " by Little's Law, which is used because " + whyNoReplay);
        Integer fits = c.largestThatFits();
        if (fits != null && needed > fits) {
            // Never grow past the budget, and never shrink below the need.
            return new Verdict(
                    Math.min(needed, Math.max(fits, c.size())),
                    null,
                    need + ", but the budget allows " + fits + "; shorten holds, or make room on the server.");
        }
        int least = Math.min(leastAfterADay(c.pool()), fits == null ? c.size() : Math.min(fits, c.size()));
        if (least > needed) {
            return new Verdict(
                    least,
                    null,
                    need + "; " + least + " allows for the " + c.pool().peakInUse()
                            + " that were once in use or waiting.");
        }
        return new Verdict(
                needed,
                null,
                need
                        + (fits == null && needed > c.size()
                                ? "; check that this fits the server, as the budget is not known."
                                : "."));
    }

    private Verdict withoutGrowing(
            PoolToSize c, Trouble trouble, Trace trace, boolean replay, @Nullable Double uncrowded, Headroom headroom) {
        Usage now = c.pool().recent().usage();
        Usage calm = c.pool().baseline().usage();
        double tolerable = headroom.meanHoldMillis() / 1000;
        double shorter = switch (trouble.remedy()) {
            case HOLD_ONLY_FOR_DATABASE_WORK -> now.borrows() < 1 ? 0 : now.database() / now.borrows();
            case HOLD_AS_BEFORE ->
                Objects.requireNonNullElse(
                        uncrowded, calm.borrows() >= FEWEST_BORROWS ? calm.working() / calm.borrows() : tolerable);
            case NOT_NEEDED, LARGER_POOL, KEEP_SIZE -> Objects.requireNonNullElse(uncrowded, 0.0);
        };
        if (shorter <= 0 || shorter >= trace.meanHold()) {
            return new Verdict(
                    c.size(),
                    null,
                    "Keep the size until "
                            + (trouble.cause() == null
                                    ? "the cause of the pressure is known."
                                    : trouble.cause() + " is mended."));
        }
        int size = Math.min(c.size(), size(trace, replay, shorter / trace.meanHold()));
        double hold = size == c.size() && tolerable > 0 ? Math.min(shorter, tolerable) : shorter;
        return new Verdict(
                size,
                hold,
                "Shorten holds instead of growing the pool, as "
                        + (trouble.cause() != null && trouble.distortsHolds()
                                ? "the cause is " + trouble.cause()
                                : "they grow with concurrency")
                        + ": at a mean of " + Words.duration(hold) + " instead of " + Words.duration(trace.meanHold())
                        + ", " + Words.count(size, "connection") + " would do.");
    }
}
