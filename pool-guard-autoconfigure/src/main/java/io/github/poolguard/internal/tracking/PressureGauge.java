package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Follows waiting, failures and filling from tick to tick. For the sampler's thread only. */
final class PressureGauge {

    /** Longer than a burst, and short enough to report an incident within seconds. */
    private static final long SPAN = Nanos.seconds(3);

    /** Any busy pool has shorter waits than this, and nobody notices them. */
    private static final long LASTING_WAIT = Nanos.seconds(0.005);

    /** Fewer samples at the same number of callers can be chance. */
    private static final int ENOUGH_AT_CEILING = 5;

    /** A pool that has gained a connection this lately is still opening them. */
    private static final long OPENING = Nanos.seconds(0.5);

    /** A tick that a pause has made late must not count as seconds of waiting. */
    private static final long LONGEST_SAMPLE = Nanos.seconds(0.5);

    private record Spell(long endedAt, long nanos, int callers) {}

    private final Deque<Spell> waits = new ArrayDeque<>();
    private int waiting;
    private long longestWait;
    private long noWaitersAt;
    private long filledAt;
    private long returnedAt;
    private long failedAt;
    private long failures;
    private int total;
    private long grewAt;

    void start(long now) {
        noWaitersAt = now;
        filledAt = now;
        returnedAt = now;
    }

    void returned(long at) {
        returnedAt = Math.max(returnedAt, at);
    }

    void failed(long at) {
        failedAt = Math.max(failedAt, at);
        failures++;
    }

    void tick(long now, long elapsed, Gauges gauges, int waiters, long oldestWait) {
        waiting = waiters;
        longestWait = oldestWait;
        boolean grew = gauges.total() > total;
        total = gauges.total();
        if (grew) {
            grewAt = now;
        }
        if (waiters == 0) {
            noWaitersAt = now;
        }
        boolean wantsMore = gauges.total() < gauges.minimum() || (waiters > 0 && gauges.total() < gauges.maximum());
        // A pool that failed to start does not try again until the next borrow.
        boolean trying = gauges.started() || waiters > 0 || (failures > 0 && now - failedAt < SPAN);
        if (grew || !wantsMore || !trying) {
            filledAt = now;
        }
        // Waiting for a pool that is still opening its connections is a cold start.
        boolean warmingUp = gauges.total() < gauges.maximum() && (!gauges.started() || now - grewAt < OPENING);
        if (oldestWait >= LASTING_WAIT && !warmingUp) {
            waits.addLast(new Spell(now, Math.min(elapsed, LONGEST_SAMPLE), waiters + gauges.active()));
        }
        while (!waits.isEmpty() && now - waits.getFirst().endedAt >= SPAN) {
            waits.removeFirst();
        }
    }

    int waiting() {
        return waiting;
    }

    /** Whether holders plus waiters sit at a ceiling, as they do when a thread pool or a client holds the rest back. */
    boolean callersAreCapped() {
        if (waits.size() < ENOUGH_AT_CEILING) {
            return false;
        }
        int most = waits.stream().mapToInt(Spell::callers).max().orElse(0);
        long atMost = waits.stream()
                .filter(spell -> spell.callers >= most - most / 100)
                .count();
        return atMost >= ENOUGH_AT_CEILING && waits.getLast().callers >= most - most / 100;
    }

    Pressure read(long now, @Nullable Refusal refusal) {
        long waited = 0;
        for (Spell spell : waits) {
            waited += spell.nanos;
        }
        return new Pressure(
                waiting,
                Math.min(1, (double) waited / SPAN),
                Nanos.toSeconds(longestWait),
                Nanos.toSeconds(now - Math.max(noWaitersAt, returnedAt)),
                Nanos.toSeconds(now - filledAt),
                Nanos.toSeconds(now - returnedAt),
                failures == 0 ? Double.POSITIVE_INFINITY : Nanos.toSeconds(now - failedAt),
                failures,
                refusal);
    }
}
