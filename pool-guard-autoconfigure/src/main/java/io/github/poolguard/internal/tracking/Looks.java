package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.support.Nanos;

/** Rations looks at threads. Each pauses its thread, and the sampler until that thread has a CPU, so all pools share a few. For the sampler's thread only. */
final class Looks {

    /** A few a tick still reach every holder of a pool within seconds. */
    static final int PER_TICK = 3;

    /** A look takes under a millisecond while there are cores to spare. */
    private static final long SLOW = Nanos.seconds(0.02);

    private static final int REST_PER_LOOK = 20;
    private static final long LONGEST_REST = Nanos.seconds(10);

    private int left;
    private long lastNanos;

    /** The shorter of the last two looks, as one may have met a collection. */
    private long nanos;

    private long restUntil;
    private boolean resting;
    private boolean looked;

    void renew() {
        left = resting ? 0 : PER_TICK;
    }

    boolean anyLeft() {
        return left > 0;
    }

    StackTraceElement[] at(Thread thread) {
        left--;
        long start = System.nanoTime();
        StackTraceElement[] stack = thread.getStackTrace();
        long took = System.nanoTime() - start;
        nanos = Math.min(took, lastNanos);
        lastNanos = took;
        looked = true;
        return stack;
    }

    /** A slow look holds up sampling, so a rest follows it. Returns how long a look takes while they are slow, else 0. */
    long restIfSlow(long now) {
        if (looked && nanos >= SLOW) {
            restUntil = now + Math.min(LONGEST_REST, REST_PER_LOOK * nanos);
        }
        looked = false;
        resting = now < restUntil;
        return resting ? nanos : 0;
    }
}
