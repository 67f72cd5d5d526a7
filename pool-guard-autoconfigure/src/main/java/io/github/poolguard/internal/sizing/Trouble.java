package io.github.poolguard.internal.sizing;

import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a pool, as far as its size goes.
 *
 * @param cause the id of the finding that says so, if there is one
 */
public record Trouble(Remedy remedy, @Nullable String cause) {

    public static final Trouble NONE = new Trouble(Remedy.NOT_NEEDED, null);
    public static final Trouble UNDECIDED = new Trouble(Remedy.KEEP_SIZE, null);

    public static final Trouble THROTTLE = new Trouble(Remedy.KEEP_PACE, null);

    /** What would end it. */
    public enum Remedy {
        NOT_NEEDED,
        LARGER_POOL,
        /** The size has nothing to do with it. */
        KEEP_SIZE,
        /** Nothing: the size sets the pace of background work. */
        KEEP_PACE,
        /** Holds that are no longer than their time in the database. */
        HOLD_ONLY_FOR_DATABASE_WORK,
        /** Holds as short as they were in calm times. */
        HOLD_AS_BEFORE
    }

    /** Whether present holds say nothing of the size that a healthy pool needs. */
    boolean distortsHolds() {
        return remedy != Remedy.NOT_NEEDED && remedy != Remedy.LARGER_POOL;
    }
}
