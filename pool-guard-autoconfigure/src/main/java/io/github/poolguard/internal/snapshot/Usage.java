package io.github.poolguard.internal.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * What borrowers did with connections over some period. Times are in connection-seconds.
 *
 * @param database the time inside the driver
 * @param inTransaction the time outside it with a transaction open
 * @param nested the time outside it while the owner waited for, or used, another connection
 * @param abandoned the time after the owner had left the connection behind
 * @param onPurpose the time held on purpose
 */
public record Usage(
        double borrows,
        double statements,
        double held,
        double database,
        double inTransaction,
        double nested,
        double abandoned,
        double onPurpose) {

    public static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0, 0, 0);

    public Usage plus(Usage other) {
        return new Usage(
                borrows + other.borrows,
                statements + other.statements,
                held + other.held,
                database + other.database,
                inTransaction + other.inTransaction,
                nested + other.nested,
                abandoned + other.abandoned,
                onPurpose + other.onPurpose);
    }

    /** The time held by borrowers that mean to give the connection back. */
    public double working() {
        return Math.max(0, held - abandoned - onPurpose);
    }

    /** Absent with less than one borrow, as a hold that began before the period gives no mean. */
    public @Nullable Double meanHoldMillis() {
        return borrows < 1 ? null : 1000 * working() / borrows;
    }

    /** The time outside the driver that neither nesting nor a leak explains. */
    public double otherWork() {
        return Math.max(0, working() - database - nested);
    }

    public double noTransaction() {
        return Math.max(0, held - database - inTransaction);
    }
}
