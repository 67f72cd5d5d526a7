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

    private static final long SPAN = Nanos.seconds(Pressure.SPAN_SECONDS);

    /** Any busy pool has shorter waits than this, and nobody notices them. */
    private static final long LASTING_WAIT = Nanos.seconds(0.005);

    /** Fewer samples at the same number of callers can be chance. */
    private static final int ENOUGH_AT_CEILING = 5;

    /** A pool that has gained a connection this lately is still opening them. */
    private static final long OPENING = Nanos.seconds(0.5);

    /** A tick that a pause has made late must not count as seconds of waiting, unless the tick before saw waiting too. */
    private static final long LONGEST_SAMPLE = Nanos.seconds(0.5);

    /** The span over which the growth of a queue is measured. */
    private static final long SECOND = Nanos.seconds(1);

    private record Spell(long endedAt, long nanos, int waiters, int callers, boolean belowSize) {}

    private final Deque<Spell> waits = new ArrayDeque<>();
    private int waiting;
    private int inHikari;
    private long refusedAt;
    private long longestWait;
    private long noWaitersAt;
    private long filledAt;
    private long returnedAt;
    private long failedAt;
    private long failures;
    private int total;
    private long grewAt;
    private long warmAt;
    private int connectFailure;
    private long connectFailedAt;
    private double fastestGrowth;

    void start(long now) {
        noWaitersAt = now;
        filledAt = now;
        returnedAt = now;
        warmAt = now;
    }

    void returned(long at) {
        returnedAt = Math.max(returnedAt, at);
    }

    void failed(long at) {
        failedAt = Math.max(failedAt, at);
        failures++;
    }

    void refused(long at) {
        refusedAt = Math.max(refusedAt, at);
    }

    /** Of the waiters, {@code heldBack} are in protection's queue, and give Hikari no reason to open a connection. */
    void tick(long now, long elapsed, Gauges gauges, int waiters, int heldBack, long oldestWait) {
        waiting = waiters;
        inHikari = waiters - heldBack;
        longestWait = oldestWait;
        boolean grew = gauges.total() > total;
        total = gauges.total();
        if (grew) {
            grewAt = now;
        }
        if (waiters == 0) {
            noWaitersAt = now;
        }
        if (gauges.supply().failure() != connectFailure) {
            connectFailure = gauges.supply().failure();
            connectFailedAt = connectFailure == 0 ? connectFailedAt : now;
        }
        boolean wantsMore = gauges.total() < gauges.minimum() || (inHikari > 0 && gauges.total() < gauges.maximum());
        // Hikari heeds a raised minimum only at its next housekeeping, and one that failed to start waits for the next
        // borrow.
        boolean trying = !gauges.supply().suspended()
                && (gauges.supply().opening() || inHikari > 0 || (failures > 0 && now - failedAt < SPAN));
        if (grew || !wantsMore || !trying) {
            filledAt = now;
        }
        boolean belowSize = gauges.total() < gauges.maximum() && inHikari > 0;
        if (!belowSize) {
            warmAt = now;
        }
        // A short wait for a pool that is still opening its connections is a cold start.
        boolean warmingUp = belowSize && (!gauges.started() || (now - grewAt < OPENING && now - warmAt < SPAN));
        // Those who are refused would be waiting.
        boolean refusing = refusedAt != 0 && now - refusedAt < SECOND;
        if (refusing || (oldestWait >= LASTING_WAIT && !warmingUp)) {
            boolean waitedBefore = !waits.isEmpty() && waits.getLast().endedAt >= now - elapsed;
            waits.addLast(new Spell(
                    now,
                    waitedBefore ? elapsed : Math.min(elapsed, LONGEST_SAMPLE),
                    waiters,
                    waiters + gauges.active(),
                    belowSize));
        }
        fastestGrowth = waiters == 0 ? 0 : Math.max(fastestGrowth, growth(now, waiters));
        while (!waits.isEmpty() && now - waits.getFirst().endedAt >= SPAN) {
            waits.removeFirst();
        }
    }

    /** The waiters gained in the last second; 0 if the number a second ago is not known. */
    private double growth(long now, int waiters) {
        int before = 0;
        for (Spell spell : waits) {
            before = now - spell.endedAt >= SECOND && spell.endedAt > noWaitersAt ? spell.waiters : before;
        }
        return now - noWaitersAt < 2 * SECOND || before > 0 ? waiters - before : 0;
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
        long belowSize = 0;
        for (Spell spell : waits) {
            waited += spell.nanos;
            belowSize += spell.belowSize ? spell.nanos : 0;
        }
        return new Pressure(
                waiting,
                inHikari,
                Math.min(1, (double) waited / SPAN),
                Nanos.toSeconds(longestWait),
                Nanos.toSeconds(now - Math.max(noWaitersAt, returnedAt)),
                Nanos.toSeconds(now - filledAt),
                Math.min(1, (double) belowSize / SPAN),
                fastestGrowth,
                secondsSince(grewAt, now),
                secondsSince(connectFailedAt, now),
                Nanos.toSeconds(now - returnedAt),
                secondsSince(failedAt, now),
                failures,
                refusal);
    }

    private static double secondsSince(long time, long now) {
        return time == 0 ? Double.POSITIVE_INFINITY : Nanos.toSeconds(now - time);
    }
}
