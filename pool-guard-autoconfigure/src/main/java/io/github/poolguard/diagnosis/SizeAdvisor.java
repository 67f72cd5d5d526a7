package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Headroom;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.Sizing;
import io.github.poolguard.sizing.Figures;
import io.github.poolguard.sizing.Trace;
import io.github.poolguard.sizing.Traffic;
import io.github.poolguard.tracking.HikariSettings;
import io.github.poolguard.tracking.Usage;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Recommends a size for one pool from its successive traces, and remembers the peak. Not thread-safe. */
public final class SizeAdvisor {

    public static final int FEWEST_FOR_REPLAY = 200;
    private static final int FEWEST_BORROWS = 20;
    private static final long PEAK_MEMORY = 24 * 3600 * 1_000_000_000L;

    /**
     * The outcome for one pool.
     *
     * @param trace present only if replay has passed its check
     */
    public record Advice(
            int recommendedSize,
            Sizing sizing,
            @Nullable Headroom headroom,
            @Nullable Trace trace) {}

    private record Peak(int size, long at, String time) {}

    private final double targetWaiting;

    /** Falling sizes at rising times, so that the next highest takes over when the highest expires. */
    private final Deque<Peak> peaks = new ArrayDeque<>();

    public SizeAdvisor(double targetWaiting) {
        this.targetWaiting = targetWaiting;
    }

    /** Whether the pool's trouble is something that a larger pool would not mend. */
    public static boolean isUnsound(Assessment assessment, @Nullable Finding cause) {
        return assessment.risk().atLeast(Risk.ELEVATED)
                && (cause == null || !cause.id().equals(PoolTooSmall.ID));
    }

    /**
     * Gives advice, unless there has been too little traffic.
     *
     * @param complete whether the trace is long enough to count as a peak
     */
    public @Nullable Advice advise(Case c, @Nullable Finding cause, Trace trace, boolean complete, String time) {
        if (trace.borrows() < FEWEST_BORROWS || trace.seconds() == 0) {
            return null;
        }
        LittlesLaw law = c.assessment().littlesLaw();
        boolean heldBack = law != null && law.demandIsLowerBound();
        Trace.Observation observed = trace.observe(c.size());
        double replayed =
                trace.chanceOfWaiting(c.size(), 1, 1, (double) c.pool().gauges().timeoutMillis() / 1000);
        boolean agrees =
                Math.abs(replayed - observed.waiting()) <= 0.05 + 0.25 * Math.min(replayed, observed.waiting());
        String doubt = trace.borrows() < FEWEST_FOR_REPLAY
                ? "there are too few borrows to replay"
                : agrees ? null : "a replay disagrees with the waits observed";
        boolean overloaded = trace.rate() * trace.meanHold() >= c.size() - trace.permanent();
        boolean unsound = isUnsound(c.assessment(), cause) || (overloaded && cause == null);
        // Callers who are held back arrive as evenly as connections come free, so their replay asks for no slack.
        int present = Math.max(
                size(c, trace, doubt == null, 1), heldBack && c.assessment().pressed() ? size(c, trace, false, 1) : 0);
        Double uncrowded = present > c.size() ? observed.uncrowdedHold() : null;
        if (complete && doubt == null && !unsound && uncrowded == null) {
            remember(new Peak(present, c.pool().at(), time));
        }
        peaks.removeIf(peak -> c.pool().at() - peak.at() > PEAK_MEMORY);
        Peak peak = peaks.peekFirst();
        Headroom headroom = doubt == null ? trace.headroom(c.size(), targetWaiting) : headroomByLittlesLaw(c, trace);
        Verdict verdict = unsound || uncrowded != null
                ? withoutGrowing(c, cause, trace, doubt == null, uncrowded, headroom)
                : withinBudget(
                        c,
                        Math.max(present, peak == null ? 0 : peak.size()),
                        peak != null && peak.size() > present,
                        doubt);
        String fix = verdict.size() == c.size() || verdict.shorterHold() != null
                ? null
                : c.finding("", Severity.INFO)
                        .poolSetting(HikariSettings.MAXIMUM_POOL_SIZE, verdict.size())
                        .say("", "Pool '" + c.name() + "' at its recommended size.")
                        .fix();
        Double shorter = verdict.shorterHold();
        return new Advice(
                verdict.size(),
                new Sizing(
                        doubt == null ? Sizing.Method.REPLAY : Sizing.Method.LITTLES_LAW,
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
                headroom,
                doubt == null ? trace : null);
    }

    private record Verdict(int size, @Nullable Double shorterHold, String advice) {}

    private int size(Case c, Trace trace, boolean replay, double holdFactor) {
        return replay
                ? trace.smallestSize(targetWaiting, 1, holdFactor)
                : trace.permanent()
                        + Math.max(
                                1,
                                Traffic.requiredSize(
                                        trace.rate() * trace.meanHold() * holdFactor, c.targetUtilization()));
    }

    private static Headroom headroomByLittlesLaw(Case c, Trace trace) {
        double factor = Math.min(
                100,
                c.targetUtilization()
                        * Math.max(0, c.size() - trace.permanent())
                        / Math.max(1e-9, trace.rate() * trace.meanHold()));
        return Traffic.headroom(factor, trace.rate(), factor, trace.meanHold());
    }

    private void remember(Peak latest) {
        while (!peaks.isEmpty() && peaks.getLast().size() <= latest.size()) {
            peaks.removeLast();
        }
        peaks.addLast(latest);
    }

    private Verdict withinBudget(Case c, int needed, boolean fromPeak, @Nullable String doubt) {
        LittlesLaw law = c.assessment().littlesLaw();
        String need = "The " + (fromPeak ? "peak of the last day" : "recorded traffic") + " needs "
                + (law != null && law.demandIsLowerBound() ? "at least " : "") + Words.count(needed, "connection")
                + (doubt == null || fromPeak
                        ? " for no more than " + Words.number(100 * targetWaiting) + "% of borrows to wait"
                        : " by Little's Law, which is used because " + doubt);
        Integer fits = c.largestThatFits();
        if (fits == null || needed <= fits) {
            return new Verdict(
                    needed,
                    null,
                    need
                            + (fits == null && needed > c.size()
                                    ? "; check that this fits the server, as the budget is not known."
                                    : "."));
        }
        // Never grow past the budget, and never shrink below the need.
        return new Verdict(
                Math.min(needed, Math.max(fits, c.size())),
                null,
                need + ", but the budget allows " + fits + "; shorten holds, or make room on the server.");
    }

    private Verdict withoutGrowing(
            Case c,
            @Nullable Finding cause,
            Trace trace,
            boolean replay,
            @Nullable Double uncrowded,
            Headroom headroom) {
        String id = cause == null ? "" : cause.id();
        Usage now = c.recent().usage();
        Usage calm = c.pool().baseline().usage();
        Double shorter = switch (id) {
            case "work-while-holding", "open-in-view-hold", "nested-acquisition" ->
                now.borrows() < 1 ? null : now.database() / now.borrows();
            case "slow-database", "lock-contention", "pooler-queueing" ->
                uncrowded != null
                        ? uncrowded
                        : Double.valueOf(
                                calm.borrows() >= FEWEST_BORROWS
                                        ? calm.working() / calm.borrows()
                                        : headroom.meanHoldMillis() / 1000);
            default -> uncrowded;
        };
        if (shorter == null || shorter <= 0 || shorter >= trace.meanHold()) {
            return new Verdict(
                    c.size(),
                    null,
                    "Keep the size until "
                            + (cause == null ? "the cause of the pressure is known." : id + " is mended."));
        }
        int size = Math.min(c.size(), size(c, trace, replay, shorter / trace.meanHold()));
        double hold = size == c.size() && headroom.meanHoldMillis() > 0
                ? Math.min(shorter, headroom.meanHoldMillis() / 1000)
                : shorter;
        return new Verdict(
                size,
                hold,
                "Shorten holds instead of growing the pool, as "
                        + (cause == null || id.equals(PoolTooSmall.ID)
                                ? "they grow with concurrency"
                                : "the cause is " + id)
                        + ": at a mean of " + Words.duration(hold) + " instead of " + Words.duration(trace.meanHold())
                        + ", " + Words.count(size, "connection") + " would do.");
    }
}
