package io.github.poolguard.internal.report;

import io.github.poolguard.Budget;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Plan;
import io.github.poolguard.PlanRequest;
import io.github.poolguard.Sizing;
import io.github.poolguard.internal.budget.PlannedBudget;
import io.github.poolguard.internal.budget.Shards;
import io.github.poolguard.internal.sizing.ErlangC;
import io.github.poolguard.internal.sizing.Trace;
import io.github.poolguard.internal.sizing.Traffic;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers what-if questions from one report, with the report's own formulas. */
final class Planner {

    /** The formula takes a step for each connection. */
    private static final int MOST_DEMAND = 100_000;

    private final ReportState latest;
    private final Settings settings;
    private final PlanRequest request;
    private final double load;

    Planner(ReportState latest, Settings settings, PlanRequest request) {
        this.latest = latest;
        this.settings = settings;
        this.request = request;
        this.load = Objects.requireNonNullElse(request.load(), 1.0);
    }

    Plan plan() {
        Double rate = request.rate();
        Duration hold = request.hold();
        if (rate != null && hold != null) {
            double perShard = rate / Objects.requireNonNullElse(request.shards(), 1);
            return byFormula(
                    request.pool() == null ? null : pool(),
                    perShard,
                    (double) hold.toNanos() / 1e9,
                    0,
                    false,
                    "Assumes random arrivals and holds that do not grow with load.");
        }
        PoolState pool = pool();
        LittlesLaw law = pool.report().littlesLaw();
        Trace trace = pool.advice() == null ? null : pool.advice().trace();
        if (trace != null) {
            return byReplay(pool, trace, law != null && law.demandIsLowerBound());
        }
        if (law == null || law.meanHoldMillis() == null || law.meanHoldMillis() == 0) {
            throw new PlanRequest.Invalid(
                    "rate", "and a mean hold are needed, because this pool has no recorded traffic");
        }
        PoolSnapshot snapshot = pool.facts().pool();
        return byFormula(
                pool,
                snapshot.window().perSecond(snapshot.window().attempts()),
                law.meanHoldMillis() / 1000,
                snapshot.gauges().maximum()
                        - snapshot.capacity()
                        + snapshot.holders(HoldState.LEAKED).size(),
                law.demandIsLowerBound(),
                "There is no trace that has passed its check, so this assumes random arrivals." + caution(pool));
    }

    private PoolState pool() {
        Map<String, PoolState> pools = latest.pools();
        PoolState pool = request.pool() != null
                ? pools.get(request.pool())
                : pools.size() == 1 ? pools.values().iterator().next() : null;
        if (pool == null) {
            throw pools.isEmpty() && request.pool() == null
                    ? new PlanRequest.Invalid("rate")
                    : new PlanRequest.Invalid("pool");
        }
        return pool;
    }

    private Plan byReplay(PoolState pool, Trace trace, boolean lowerBound) {
        int size = Objects.requireNonNullElse(request.poolSize(), pool.report().maximumPoolSize());
        return new Plan(
                Sizing.Method.REPLAY,
                pool.facts().name(),
                size,
                law(trace.rate(), trace.meanHold(), size, trace.permanent(), lowerBound),
                trace.waiting(size, load, (double) pool.facts().pool().gauges().timeoutMillis() / 1000),
                trace.smallestSize(settings.targetWaiting(), load),
                null,
                budget(pool, size),
                "Replays " + trace.borrows() + " borrows, and assumes that holds do not grow with load."
                        + caution(pool));
    }

    private Plan byFormula(
            @Nullable PoolState pool, double rate, double hold, int permanent, boolean lowerBound, String note) {
        double demand = demand(rate, hold);
        int size = request.poolSize() != null
                ? request.poolSize()
                : pool != null
                        ? pool.report().maximumPoolSize()
                        : Math.max(1, Traffic.requiredSize(demand, settings.targetUtilization()));
        return new Plan(
                Sizing.Method.ERLANG_C,
                pool == null ? null : pool.facts().name(),
                size,
                law(rate, hold, size, permanent, lowerBound),
                ErlangC.waiting(size - permanent, demand, hold),
                permanent + ErlangC.smallestSize(demand, hold, settings.targetWaiting()),
                request.shards() == null ? null : Shards.sizeForSpike(demand, settings.spike()),
                budget(pool, size),
                note);
    }

    private double demand(double rate, double hold) {
        if (rate * load * hold > MOST_DEMAND) {
            throw new PlanRequest.Invalid(
                    request.rate() == null ? "load" : "rate", "x hold must be at most " + MOST_DEMAND + " connections");
        }
        return rate * load * hold;
    }

    private LittlesLaw law(double rate, double hold, int size, int permanent, boolean lowerBound) {
        return Traffic.planned(
                rate * load, demand(rate, hold), size, permanent, lowerBound, settings.targetUtilization());
    }

    private static String caution(PoolState pool) {
        Sizing sizing = pool.report().sizing();
        return sizing != null && sizing.shortenHoldsToMillis() != null
                ? " A larger pool is not advised: " + sizing.advice()
                : "";
    }

    private Budget budget(@Nullable PoolState pool, int size) {
        PlannedBudget planned =
                new PlannedBudget(latest.budgets(), settings.fleets().general(), request);
        return pool == null
                ? planned.alone(size)
                : planned.resized(
                        pool.facts().name(),
                        pool.facts().server().proxied(),
                        pool.report().maximumPoolSize(),
                        size);
    }
}
