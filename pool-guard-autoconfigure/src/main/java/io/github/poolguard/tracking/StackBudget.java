package io.github.poolguard.tracking;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides which borrows pay for a stack: all up to a rate, a weighted sample above it, and all again for a bounded time
 * when an old hold turns out to have none.
 */
final class StackBudget {

    private static final int CALM_PER_SECOND = 40;
    private static final int PRESSED_PER_SECOND = 400;
    private static final int BOOSTED_PER_SECOND = 5000;
    private static final int BURST = 200;
    private static final long BOOST = Nanos.seconds(30);
    private static final long REST = Nanos.seconds(60);
    private static final long URGENT_REST = Nanos.seconds(5);

    private final AtomicInteger sampleTokens = new AtomicInteger(BURST);
    private final AtomicInteger boostTokens = new AtomicInteger();
    private volatile float chance = 1;

    private double rate;
    private boolean boosting;
    private long boostChangedAt = -REST;

    /** Called by the borrower. */
    @Nullable
    BorrowStack take() {
        float sampled = chance;
        if (ThreadLocalRandom.current().nextFloat() < sampled && spend(sampleTokens)) {
            return new BorrowStack(1 / sampled);
        }
        return spend(boostTokens) ? new BorrowStack(0) : null;
    }

    private static boolean spend(AtomicInteger tokens) {
        return tokens.get() > 0 && tokens.decrementAndGet() >= 0;
    }

    void refill(double attempts, double seconds, boolean pressed) {
        int perSecond = pressed ? PRESSED_PER_SECOND : CALM_PER_SECOND;
        rate += (attempts / seconds - rate) * Math.min(1, 3 * seconds);
        chance = (float) Math.min(1, perSecond / Math.max(rate, 1));
        // Twice the rate, so that the cap stops bursts without biasing the sample.
        int earned = (int) Math.ceil(Math.min(BURST, 2 * perSecond * seconds));
        sampleTokens.updateAndGet(tokens -> Math.min(BURST, tokens + earned));
        boostTokens.set(boosting ? (int) (BOOSTED_PER_SECOND * Math.min(seconds, 1)) : 0);
    }

    /**
     * Starts or ends a boost.
     *
     * @param wanted whether an old hold has no stack
     * @param satisfied whether enough old holds have one
     * @param urgent whether the pool is under pressure or may be leaking
     */
    void boost(long now, boolean wanted, boolean satisfied, boolean urgent) {
        long since = now - boostChangedAt;
        if (boosting ? satisfied || since > BOOST : wanted && !satisfied && since > (urgent ? URGENT_REST : REST)) {
            boosting = !boosting;
            // A boost that got what it wanted must not delay the next urgent one.
            boostChangedAt = satisfied ? now - URGENT_REST : now;
        }
    }
}
