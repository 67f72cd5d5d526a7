package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.support.Nanos;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides which borrows pay for a stack: all up to a rate, a weighted sample above it, and all again for a bounded time
 * when an old hold turns out to have none.
 */
final class StackBudget {

    /** Covers every borrow of a quiet application, and bounds the cost for a busy one. */
    private static final int CALM_PER_SECOND = 20;

    /** Reading a stack costs ten times as much as taking it, so the others are read only if their hold lasts. */
    private static final int CALM_COUNTED_PER_SECOND = 10;

    /** Enough to weigh the sites within a second or two of trouble. */
    private static final int WAITING_PER_SECOND = 400;
    /** Covers every borrow of nearly any application, and bounds the cost for the rest. */
    private static final int BOOSTED_PER_SECOND = 5000;
    /** Covers start-up, and a batch of leaks between two ticks. */
    private static final int BURST = 200;
    /** So many old holds with a stack stand for the others. */
    private static final int ENOUGH_STACKS = 3;
    /** One site could be chance. */
    private static final int ENOUGH_FOR_A_LEAK = 2;

    /** The rate is averaged over so short a time that a surge cannot use up the tokens. */
    private static final double RATE_SECONDS = 1.0 / 3;

    /** If no old hold has come with a stack by then, they are too rare to wait for. */
    private static final long BOOST = Nanos.seconds(30);
    /** Between boosts, so that a pool with lasting holds pays for a third of the time at most. */
    private static final long REST = Nanos.seconds(60);
    /** The same while the answer is needed. */
    private static final long URGENT_REST = Nanos.seconds(5);

    private final AtomicInteger sampleTokens = new AtomicInteger(BURST);
    private final AtomicInteger boostTokens = new AtomicInteger();
    private final AtomicInteger newThreadTokens = new AtomicInteger(BURST);

    /** Written without a lock. A lost write or a shared slot only costs a further stack. */
    private final int[] seenThreads = new int[256];

    private volatile float chance = 1;
    private volatile float countedChance = 1;

    private double rate;
    private boolean boosting;
    private long boostChangedAt = -REST;

    /** Called by the borrower, with a random number from 0 to 1. */
    @Nullable
    BorrowStack take(float draw) {
        if (draw < chance && spend(sampleTokens)) {
            float counted = countedChance;
            return new BorrowStack(draw < counted ? 1 / counted : 0);
        }
        return spend(boostTokens) ? new BorrowStack(0) : null;
    }

    /** Called by a borrower that has no unit of work. Returns the stack to keep: that given, or one for a thread that is new here. */
    @Nullable
    BorrowStack forNewThread(Thread thread, @Nullable BorrowStack sampled) {
        int id = (int) thread.threadId();
        int slot = id & (seenThreads.length - 1);
        if (seenThreads[slot] == id || !spend(newThreadTokens)) {
            return sampled;
        }
        seenThreads[slot] = id;
        BorrowStack stack = sampled != null ? sampled : new BorrowStack(0);
        stack.firstOfThread = true;
        return stack;
    }

    private static boolean spend(AtomicInteger tokens) {
        return tokens.get() > 0 && tokens.decrementAndGet() >= 0;
    }

    void refill(double attempts, double seconds, boolean borrowersWait) {
        int perSecond = borrowersWait ? WAITING_PER_SECOND : CALM_PER_SECOND;
        rate += (attempts / seconds - rate) * Math.min(1, seconds / RATE_SECONDS);
        chance = chanceFor(perSecond);
        countedChance = chanceFor(borrowersWait ? WAITING_PER_SECOND : CALM_COUNTED_PER_SECOND);
        // Twice the rate, so that the cap stops bursts without biasing the sample.
        int earned = (int) Math.ceil(Math.min(BURST, 2 * perSecond * seconds));
        sampleTokens.updateAndGet(tokens -> Math.min(BURST, tokens + earned));
        newThreadTokens.updateAndGet(tokens -> Math.min(BURST, tokens + 1));
        boostTokens.set(boosting ? (int) (BOOSTED_PER_SECOND * Math.min(seconds, 1)) : 0);
    }

    private float chanceFor(int perSecond) {
        return (float) Math.min(1, perSecond / Math.max(rate, 1));
    }

    /** Starts a boost when an old hold has no stack, and ends it when enough have one or its time is up. */
    void review(List<FollowedHold> held, long now, LoadLevel load) {
        boolean busy = load.atLeast(LoadLevel.BUSY);
        int withStack = 0;
        int without = 0;
        int orphansWithStack = 0;
        int orphansWithout = 0;
        for (FollowedHold each : held) {
            if (now - each.hold.acquiredAt() >= ThreadInspector.OLD && each.state() != HoldState.HELD_ON_PURPOSE) {
                int known = each.hold.stack == null ? 0 : 1;
                withStack += known;
                without += 1 - known;
                orphansWithStack += each.state() == HoldState.IN_USE ? 0 : known;
                orphansWithout += each.state() == HoldState.IN_USE ? 0 : 1 - known;
            }
        }
        boolean satisfied =
                orphansWithout > 0 ? orphansWithStack >= ENOUGH_FOR_A_LEAK : withStack >= ENOUGH_STACKS && !busy;
        long since = now - boostChangedAt;
        long rest = busy || orphansWithout > 0 ? URGENT_REST : REST;
        if (boosting ? satisfied || since > BOOST : without > 0 && !satisfied && since > rest) {
            boosting = !boosting;
            // A boost that got what it wanted must not delay the next urgent one.
            boostChangedAt = satisfied ? now - URGENT_REST : now;
        }
    }
}
