package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.database.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * How hard borrowers are finding it to get a connection.
 *
 * @param waitingInHikari those of the waiters that protection is not holding back
 * @param waitingShare the part of the last three seconds in which somebody was in a lasting wait
 * @param longestWait the seconds that the oldest present waiter has waited
 * @param stalledSeconds for how long there have been waiters and no return
 * @param unfilledSeconds for how long the pool has wanted more connections and gained none
 * @param belowSizeShare the part of the last three seconds in which somebody waited for the pool to grow
 * @param fastestGrowth the most waiters that the present queue has gained in a second
 * @param secondsSinceNewConnection infinite if the pool has opened none
 * @param secondsSinceConnectFailure since Hikari itself failed to open or check a connection; infinite if it has not
 * @param secondsSinceFailure infinite if no borrow has failed
 * @param refusal why the pool could not connect, according to the latest failed borrow
 */
public record Pressure(
        int waiting,
        int waitingInHikari,
        double waitingShare,
        double longestWait,
        double stalledSeconds,
        double unfilledSeconds,
        double belowSizeShare,
        double fastestGrowth,
        double secondsSinceNewConnection,
        double secondsSinceConnectFailure,
        double secondsSinceReturn,
        double secondsSinceFailure,
        long failures,
        @Nullable Refusal refusal) {

    /** What the shares are taken over: longer than a burst, and short enough to report an incident within seconds. */
    public static final double SPAN_SECONDS = 3;

    /** A healthy pool at its target utilisation has somebody waiting for less of the time than this. */
    private static final double OFTEN = 0.2;

    /** From here a borrower is likelier to find a queue than not. */
    private static final double MOSTLY = 0.5;

    /** One wait of this many seconds is one that a user notices. */
    private static final double LONG_WAIT = 0.1;

    /** With a short timeout, three seconds of evidence would come after the first failure. */
    private static final double NEAR_TIMEOUT = 0.4;

    /** Long enough for a scrape or a person to see a single failure. */
    private static final double FAILURE_MEMORY = 10;

    /** A login takes less than this many seconds. */
    private static final double SLOW_FILL = 1;

    /** Hikari has made several attempts by then. */
    private static final double NO_FILL = 3;

    /** The level that waiting alone shows. The others take a longer view, which is the risk assessment's. */
    public LoadLevel level(Gauges gauges) {
        if (mostlyWaiting() || (gauges.total() >= gauges.maximum() && nearTimeout(longestWait, gauges))) {
            return LoadLevel.QUEUEING;
        }
        return waitingShare >= OFTEN || longestWait >= LONG_WAIT ? LoadLevel.WAITING : LoadLevel.CALM;
    }

    public static boolean nearTimeout(double waitSeconds, Gauges gauges) {
        return waitSeconds * 1000 > NEAR_TIMEOUT * gauges.timeoutMillis();
    }

    public boolean mostlyWaiting() {
        return waitingShare > MOSTLY;
    }

    public boolean recentlyFailed() {
        return secondsSinceFailure < FAILURE_MEMORY;
    }

    public boolean slowToFill() {
        return unfilledSeconds >= SLOW_FILL;
    }

    public boolean cannotFill() {
        return unfilledSeconds >= NO_FILL;
    }
}
