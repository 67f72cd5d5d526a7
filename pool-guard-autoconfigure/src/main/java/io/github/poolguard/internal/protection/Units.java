package io.github.poolguard.internal.protection;

import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.WorkUsage;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.work.WorkNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pool's units of work, and the reserve that their measured traffic needs. Not thread-safe. */
final class Units {
    /** More than applications have routes. Further ones share one entry. */
    private static final int MAX_UNITS = 5000;

    private static final long FORGOTTEN = Nanos.seconds(600);

    /** Nobody waits for a job, so however busy it is, it reserves at most this part of the pool. */
    private static final double MOST_FOR_A_JOB = 0.25;

    /** Where the pool cannot spare room for bursts, a reserve is sized for this utilisation. */
    private static final double TIGHT = 0.9;

    /** From this size a pool can spare two, so that a second route that hangs does not take the last. */
    private static final int SPARES_TWO = 6;

    /** For each measurement, which come a second apart. */
    private static final double FADING = 0.9;

    /** What is left of a sum when its parts are taken away again is no traffic. */
    private static final double ROUNDING = 1e-9;

    private final Map<String, Unit> byName = new HashMap<>();

    /** Two are enough to tell whether a unit shares the pool with any. */
    private final Set<String> routes = new HashSet<>();

    /** Those that had traffic at the latest measurement. */
    private Set<Unit> active = new LinkedHashSet<>();

    private double quickBusy;
    private double lateBusy;
    private @Nullable Unit busiest;
    private int deepest;

    Unit named(String name, boolean request, long now) {
        Unit unit = byName.computeIfAbsent(
                byName.size() < MAX_UNITS || byName.containsKey(name) ? name : WorkNames.OTHERS, Unit::new);
        unit.usedAt = now;
        if (request && routes.size() < 2) {
            routes.add(unit.name);
        }
        return unit;
    }

    /** With {@code calm}, nobody is waiting. */
    void measure(Period period, int poolSize, boolean calm, long now) {
        Set<Unit> idle = active;
        active = new LinkedHashSet<>();
        for (WorkUsage work : period.work()) {
            Unit unit = named(work.name(), work.servesCallers(), now);
            Double millis = work.usage().meanHoldMillis();
            if (millis != null) {
                double busy = period.perSecond(work.usage().working());
                unit.measured(
                        Nanos.seconds(millis / 1000),
                        work.usage().borrows(),
                        work.servesCallers() ? busy : Math.min(busy, MOST_FOR_A_JOB * poolSize),
                        calm,
                        now);
                idle.remove(unit);
                active.add(unit);
            }
        }
        idle.forEach(Unit::measuredIdle);
        quickBusy = active.stream().mapToDouble(unit -> unit.quickBusy).sum();
        lateBusy = Math.max(quickBusy, FADING * lateBusy);
        busiest = active.stream()
                .filter(unit -> unit.quickBusy > 0)
                .max(Comparator.comparingDouble(unit -> unit.quickBusy))
                .orElse(null);
        byName.values().removeIf(unit -> now - unit.usedAt > FORGOTTEN && unit.queue.isEmpty());
        deepest = byName.values().stream()
                .mapToInt(unit -> unit.innerBorrows(now))
                .max()
                .orElse(0);
    }

    void sawNesting(Unit unit, int seen, long now) {
        int innerBorrows = Math.min(seen, NestingRules.DEEPEST);
        unit.sawNesting(innerBorrows, now);
        deepest = Math.max(deepest, innerBorrows);
    }

    /** The most further connections that any holder may need. */
    int deepest() {
        return deepest;
    }

    /** How far quick traffic is below its late peak. What a slow unit takes in a lull it may never give back. */
    double lull() {
        return lateBusy - quickBusy;
    }

    /** Of the quick ones. */
    @Nullable
    Unit busiest() {
        return busiest;
    }

    /**
     * The connections to keep from a unit, or with none from any unit.
     *
     * @param discount the connections by which the others' measured traffic is too high, as some of it is slow by now
     */
    int reserve(@Nullable Unit from, double discount, int size) {
        double others = othersBusy(from, discount);
        return bounded(Math.min(needed(others), Math.max(size / 2, tight(others))), from, size);
    }

    /** The same with no room for bursts. */
    int tightReserve(Unit from, double discount, int size) {
        return bounded(tight(othersBusy(from, discount)), from, size);
    }

    private int bounded(int wanted, @Nullable Unit from, int size) {
        return Math.min(size - 1, Math.max(leastReserve(from, size), wanted));
    }

    /** Kept whatever the traffic, once the pool is known to serve another route. */
    int leastReserve(@Nullable Unit from, int size) {
        boolean shared = routes.size() > (from != null && routes.contains(from.name) ? 1 : 0);
        return shared ? Math.min(size - 1, size >= SPARES_TWO ? 2 : 1) : 0;
    }

    /** Whether any unit has had a hold come back quickly that began at this time or later. */
    boolean anyWasWellAt(long time) {
        return byName.values().stream().anyMatch(unit -> unit.wasWellAt(time));
    }

    /** The same for a unit that holds none: it may have a part of the reserve that the others can just do without. */
    int reserveFromFirstBorrow(Unit from, double discount, int size) {
        return Math.min(Math.max(0, reserve(from, discount, size) - 1), Math.max(1, tight(othersBusy(from, discount))));
    }

    private double othersBusy(@Nullable Unit from, double discount) {
        return quickBusy - discount - (from == null ? 0 : from.quickBusy);
    }

    private static int tight(double busy) {
        return (int) Math.ceil(busy / TIGHT - ROUNDING);
    }

    /** The square root is the room that random arrivals need.  */
    static int needed(double busy) {
        return busy < ROUNDING ? 0 : (int) Math.ceil(busy + Math.sqrt(busy));
    }
}
