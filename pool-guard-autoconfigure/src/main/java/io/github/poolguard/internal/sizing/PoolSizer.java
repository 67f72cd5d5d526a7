package io.github.poolguard.internal.sizing;

import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Recording;
import io.github.poolguard.internal.support.Nanos;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Decides when one pool's trace is worth replaying, and keeps the advice until then. Not thread-safe. */
public final class PoolSizer {

    /** Advice that changed with every report could not be read. */
    private static final long LEAST_PAUSE = Nanos.seconds(2);

    /** Replay time grows with the trace, so the pause does too: a minute for a full one. */
    private static final long PAUSE_PER_BORROW = 1_800_000;

    /** Busy connections vary by less than this from chance alone. */
    private static final double MOVED = 0.25;

    /** How much sooner a load that has moved is replayed. Bursty traffic moves all the time, so this too is a pause. */
    private static final int SOONER = 6;

    /** This many borrows can stand for a peak, even before they span a window. */
    private static final int LONG_TRACE = 10_000;

    /** A trace runs from its first borrow to its last, so it never spans quite a whole window. */
    private static final double NEARLY = 0.9;

    /** What all pools together may replay for one report, so that they cannot stall the sampler. */
    public static final class Allowance {
        private int borrows = 100_000;
    }

    /** A change in any of these makes the last advice wrong. */
    private record Circumstances(
            Trouble trouble, int size, @Nullable Integer largestThatFits, int capacity, int least) {}

    private final LongFunction<Recording> borrowsSince;
    private final Duration window;
    private final SizeAdvisor advisor;

    private @Nullable SizeAdvice advice;
    private @Nullable Circumstances advisedIn;
    private boolean awaitsReplay;
    private boolean distorted;
    private long advisedAt;
    private long changedAt;
    private long borrowsThen;
    private int traceLength;
    private double heldThen;
    private long typicalSince;

    public PoolSizer(LongFunction<Recording> borrowsSince, Duration window, SizeAdvisor advisor) {
        this.borrowsSince = borrowsSince;
        this.window = window;
        this.advisor = advisor;
    }

    /** For one report. */
    public Sizer of(PoolToSize c, Allowance allowance) {
        return new Sizer() {
            private @Nullable Boolean growing;

            @Override
            public Optional<SizeAdvice> advise(Trouble trouble) {
                return Optional.ofNullable(PoolSizer.this.advise(c, trouble, allowance));
            }

            @Override
            public boolean holdsGrowWithConcurrency() {
                if (growing == null) {
                    growing = Trace.of(borrowsSince.apply(typicalSince), null)
                                    .observe(c.size())
                                    .uncrowdedHold()
                            != null;
                }
                return growing;
            }
        };
    }

    /** Gives the same advice when it is asked again in the same report. */
    private @Nullable SizeAdvice advise(PoolToSize c, Trouble trouble, Allowance allowance) {
        PoolSnapshot pool = c.pool();
        // A backlog can pass for a pool that is too small in between, so the distortion is remembered until all is
        // well.
        distorted |= trouble.distortsHolds();
        if (distorted && trouble.equals(Trouble.NONE)) {
            distorted = false;
            typicalSince = pool.at();
        }
        Circumstances now = new Circumstances(
                trouble, c.size(), c.largestThatFits(), pool.capacity(), SizeAdvisor.leastAfterADay(pool));
        double held = pool.recent().perSecond(pool.recent().usage().held());
        boolean moved = Math.abs(held - heldThen) > MOVED * Math.max(1, heldThen);
        boolean changed = !now.equals(advisedIn);
        changedAt = changed ? pool.at() : changedAt;
        long forItsLength = traceLength * PAUSE_PER_BORROW;
        // In an incident the first advice is soon out of date, and later there is no CPU to spare for repeating it.
        long pause = Math.max(
                LEAST_PAUSE,
                c.load() == LoadLevel.QUEUEING
                        ? Math.min(forItsLength / SOONER, (pool.at() - changedAt) / 2)
                        : forItsLength / (moved ? SOONER : 1));
        boolean due = awaitsReplay || (pool.borrows() != borrowsThen && pool.at() - advisedAt >= pause);
        if (changed || (due && allowance.borrows > 0)) {
            awaitsReplay = allowance.borrows <= 0;
            Trace trace = Trace.of(awaitsReplay ? Recording.NONE : borrowsSince.apply(typicalSince), pool.nesting());
            boolean complete =
                    trace.borrows() >= LONG_TRACE || trace.seconds() >= NEARLY * Nanos.toSeconds(window.toNanos());
            SizeAdvice renewed = advisor.advise(c, trouble, trace, complete);
            // A lull keeps the last advice.
            advice = renewed == null && !changed ? advice : renewed;
            traceLength = trace.borrows();
            allowance.borrows -= traceLength;
            advisedAt = pool.at();
            heldThen = held;
            borrowsThen = pool.borrows();
            advisedIn = now;
        }
        return advice;
    }
}
