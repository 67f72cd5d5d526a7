package io.github.poolguard.internal.protection;

import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayDeque;
import java.util.Deque;

/** What is known of one unit of work in one pool. Not thread-safe. */
final class Unit {
    /** A quick borrower that has to wait for a longer hold to end is noticeably late. */
    static final long SLOW = Nanos.seconds(0.25);

    /** Outlasts the gaps between a healthy route's bursts. */
    private static final long PROOF_LASTS = Nanos.seconds(10);

    /** A unit is not kept out of the reserve for ever by one hold that was slow or lost. */
    private static final long OLD_NEWS = Nanos.seconds(30);

    /** The mean of fewer is mostly that of holds which have only just begun. */
    private static final int ENOUGH_BORROWS = 5;

    /** A thread may wait this long for a CPU. */
    private static final long JUST_NOW = Nanos.seconds(0.01);

    /** A path that nests may be a rare one. */
    private static final long NESTING_LASTS = Nanos.seconds(600);

    final String name;

    /** Its borrowers that hold no connection yet, oldest first. */
    final Deque<Borrower> queue = new ArrayDeque<>();

    /** The connections that it keeps busy on average, if it has lately been measured and found quick; otherwise 0. */
    double quickBusy;

    long usedAt;
    long queueSince;

    /** Since when it has been slow and had a queue; 0 if it is not both. */
    long slowQueueSince;

    private long measuredHold = Long.MAX_VALUE;
    private long latestHold;
    private long latestAt;
    private long quickReturnAt;
    private long quickBorrowAt;
    private long quickSince;
    private int proven;
    private long provenAt;
    private int depth;
    private long nestedAt;

    Unit(String name) {
        this.name = name;
    }

    /** In a calm pool the policy sees no returns, so there the mean stands in for the latest. */
    void measured(long meanHold, double borrows, double busy, boolean calm, long now) {
        measuredHold = borrows >= ENOUGH_BORROWS ? meanHold : Long.MAX_VALUE;
        if (calm && now - latestAt > SLOW) {
            latestHold = meanHold;
            latestAt = now;
        }
        quickBusy = meanHold < SLOW && typicalHold(now) < SLOW ? busy : 0;
        quickSince = quickBusy == 0 ? 0 : quickSince == 0 ? now : quickSince;
    }

    void measuredIdle() {
        quickBusy = 0;
        quickSince = 0;
    }

    /** Whether a hold from this time is a loss of long ago, since when the unit has shown that it is well. */
    boolean hasOutlived(long holdSince, long now) {
        return now - holdSince >= OLD_NEWS && quickSince != 0 && now - quickSince >= PROOF_LASTS;
    }

    /**
     * Takes in a hold that has ended.
     *
     * @param together how many holds of this unit, it included, were open at once and have all ended
     */
    void returned(long hold, int together, long now) {
        latestHold = hold;
        latestAt = now;
        if (hold < SLOW) {
            quickReturnAt = now;
            quickBorrowAt = Math.max(quickBorrowAt, now - hold);
        }
        if (hold < SLOW && together > 0 && together >= allowance(now) - 1) {
            proven = together;
            provenAt = now;
        }
    }

    /** The lesser of two guesses, as a pause or a stall that is over misleads only one of them at a time. */
    long typicalHold(long now) {
        return now - latestAt >= OLD_NEWS ? 0 : Math.min(measuredHold, latestHold);
    }

    /** Whether it may have a reserved connection beside those that it holds: one more than it has been seen to give back, while they are still coming back. */
    boolean mayAddTo(int held, long now) {
        return held < allowance(now) && now - quickReturnAt <= JUST_NOW + 2 * typicalHold(now);
    }

    private int allowance(long now) {
        return 1 + (now - provenAt < PROOF_LASTS ? proven : 0);
    }

    /** Whether a hold that began at this time or later has come back quickly. */
    boolean wasWellAt(long time) {
        return quickBorrowAt >= time;
    }

    void sawNesting(int innerBorrows, long now) {
        if (innerBorrows >= innerBorrows(now)) {
            depth = innerBorrows;
            nestedAt = now;
        }
    }

    /** The further connections that one of its holders may need. */
    int innerBorrows(long now) {
        return now - nestedAt < NESTING_LASTS ? depth : 0;
    }
}
