package io.github.poolguard.internal.sizing;

import io.github.poolguard.Headroom;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.support.Figures;

/**
 * Little's Law: busy = borrows per second x mean hold, and required size = ceil(demand / target utilisation). Demand
 * counts attempts, because completions x hold can never exceed the pool.
 *
 * @param working the connection-seconds of borrowers that mean to give the connection back
 * @param leaked the connection-seconds that are needed for as long as a leak lasts, however many borrow
 * @param onPurpose the connection-seconds held on purpose, which are taken from capacity instead
 * @param capped whether callers were held back before they could attempt
 */
public record Traffic(
        double seconds,
        double attempts,
        double borrows,
        double working,
        double leaked,
        double onPurpose,
        boolean capped) {

    /** A queue that is fed this little faster than it is served is neither growing nor shedding load. */
    private static final double STEADY_QUEUE = 1.03;

    /** Callers at a ceiling for less of the time than this hardly change the demand. */
    private static final double CAPPED_SHARE = 0.05;

    /** With no return for this many seconds, the callers are all waiting. */
    private static final double STALLED = 1;

    public static Traffic of(Period period, PoolSnapshot pool) {
        Usage usage = period.usage();
        boolean heldBackByQueue = pool.pressure().mostlyWaiting()
                && (pool.latest().cappedSeconds() > 0
                        || !pool.tracked()
                        || period.attempts() < STEADY_QUEUE * usage.borrows()
                        || pool.pressure().stalledSeconds() >= STALLED);
        return new Traffic(
                period.seconds(),
                period.attempts(),
                usage.borrows(),
                usage.working(),
                usage.abandoned(),
                usage.onPurpose(),
                heldBackByQueue || period.cappedSeconds() > CAPPED_SHARE * period.seconds());
    }

    public double demand() {
        return seconds <= 0 ? 0 : (working * Math.max(1, attempts / holds()) + leaked) / seconds;
    }

    /** Holds that outlast the whole span began before it, and count all the same. */
    private double holds() {
        return Math.max(1, Math.max(borrows, working / seconds));
    }

    public static int requiredSize(double demand, double targetUtilization) {
        // Less a hair, so that 6.5 / 0.65 is 10 in floating point too.
        return (int) Math.min(
                Integer.MAX_VALUE, Math.max(0, Math.ceil(Figures.round(demand) / targetUtilization - 1e-9)));
    }

    /** Gives the figures; without counted borrows, those that gauges alone can give. */
    public LittlesLaw littlesLaw(int poolSize, double targetUtilization, boolean borrowsCounted) {
        double busy = (working + leaked + onPurpose) / seconds;
        return new LittlesLaw(
                borrowsCounted ? Figures.round(borrows / seconds) : null,
                borrowsCounted && borrows > 0 ? Figures.round(1000 * working / holds()) : null,
                Figures.round(busy),
                Figures.round(busy / poolSize),
                Figures.round(demand()),
                capped,
                requiredSize(demand(), targetUtilization),
                Figures.round(seconds));
    }

    /** The figures for traffic that is offered to a pool, of which it serves what it can. */
    public static LittlesLaw planned(
            double rate, double demand, int poolSize, int permanent, boolean lowerBound, double targetUtilization) {
        double busy = Math.min(poolSize, demand + permanent);
        return new LittlesLaw(
                Figures.round(rate),
                Figures.round(1000 * demand / rate),
                Figures.round(busy),
                Figures.round(busy / poolSize),
                Figures.round(demand),
                lowerBound,
                requiredSize(demand, targetUtilization),
                null);
    }

    public static Headroom headroom(double loadFactor, double rate, double holdFactor, double meanHold) {
        return new Headroom(
                Figures.round(loadFactor),
                Figures.round(loadFactor * rate),
                Figures.round(holdFactor),
                Figures.round(1000 * holdFactor * meanHold));
    }
}
