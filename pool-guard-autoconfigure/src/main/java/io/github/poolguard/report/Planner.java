package io.github.poolguard.report;

import io.github.poolguard.Budget;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Plan;
import io.github.poolguard.PlanRequest;
import io.github.poolguard.Sizing;
import io.github.poolguard.budget.Claim;
import io.github.poolguard.budget.Fleet;
import io.github.poolguard.budget.Shards;
import io.github.poolguard.sizing.ErlangC;
import io.github.poolguard.sizing.Trace;
import io.github.poolguard.sizing.Traffic;
import io.github.poolguard.tracking.Custody;
import io.github.poolguard.tracking.PoolSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers what-if questions from one edition of the report, with the report's own formulas. */
final class Planner {

    private static final int MOST_DEMAND = 100_000;

    private final Edition edition;
    private final Settings settings;
    private final PlanRequest request;
    private final double load;

    Planner(Edition edition, Settings settings, PlanRequest request) {
        this.edition = edition;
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
            throw new PlanRequest.Invalid("rate", "and hold are needed, because this pool has no recorded traffic");
        }
        PoolSnapshot snapshot = pool.facts().pool();
        return byFormula(
                pool,
                snapshot.window().perSecond(snapshot.window().attempts()),
                law.meanHoldMillis() / 1000,
                snapshot.gauges().maximum()
                        - snapshot.capacity()
                        + snapshot.holders(Custody.LEAKED).size(),
                law.demandIsLowerBound(),
                "There is no trace that has passed its check, so this assumes random arrivals." + caution(pool));
    }

    private PoolState pool() {
        Map<String, PoolState> pools = edition.pools();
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
                trace.smallestSize(settings.targetWaiting(), load, 1),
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
        Fleet general = settings.fleet();
        List<Budgets.Judged> claims = pool == null
                ? List.of()
                : edition.budgets().claimsOf(pool.facts().name());
        if (pool == null || claims.isEmpty()) {
            Integer limit = request.maxConnections() != null ? request.maxConnections() : general.maxConnections();
            return judge(
                    new Claim(
                            "planned",
                            Budget.Scope.SERVER,
                            null,
                            limit(limit),
                            size,
                            general.otherClientsUnder(Budget.Scope.SERVER, null),
                            0,
                            List.of(),
                            null),
                    general);
        }
        int growth = size - pool.report().maximumPoolSize();
        return claims.stream()
                .map(each -> {
                    Claim claim = each.claim();
                    boolean overridden = request.maxConnections() != null
                            && (claim.scope() == Budget.Scope.SERVER || claims.size() == 1);
                    // Behind a pooler, the server's limits do not see the pool's size.
                    boolean sized = claim.scope() == Budget.Scope.POOLER
                            || !pool.facts().server().proxied();
                    return judge(
                            new Claim(
                                    claim.server(),
                                    claim.scope(),
                                    claim.name(),
                                    overridden ? limit(request.maxConnections()) : claim.limit(),
                                    claim.perReplica() + (sized ? growth : 0),
                                    claim.otherClients(),
                                    claim.poolerCeiling(),
                                    claim.pools(),
                                    request.replicas() == null ? claim.observed() : null),
                            each.fleet());
                })
                .min(Budgets.WORST_FIRST)
                .orElseThrow();
    }

    private static Claim.Limit limit(@Nullable Integer maximum) {
        return new Claim.Limit(null, maximum, 0, null, null, maximum == null ? "maxConnections is not given" : null);
    }

    private Budget judge(Claim claim, Fleet fleet) {
        return claim.judge(request.replicas() != null ? request.replicas() : fleet.replicas(), fleet.surge());
    }
}
