package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.PlanRequest;
import java.util.List;

/** The budget under a what-if: the worst of a pool's limits, with the request's figures in place of today's. */
public record PlannedBudget(Budgets present, Fleet general, PlanRequest request) {

    /** For a pool that does not exist, or has no known limit. */
    public Budget alone(int size) {
        Integer maximum = request.maxConnections() != null ? request.maxConnections() : general.maxConnections();
        Claim.Limit limit = Claim.Limit.given(maximum, "maxConnections is not given");
        return judge(
                Claim.onServer("planned", limit, size, general.otherClientsUnder(Budget.Scope.SERVER, null), List.of()),
                general);
    }

    public Budget resized(String pool, boolean proxied, int from, int to) {
        List<Budgets.Judged> claims = present.claimsOf(pool);
        return claims.stream()
                .map(each -> {
                    Claim claim = each.claim();
                    boolean overridden = request.maxConnections() != null
                            && (claim.scope() == Budget.Scope.SERVER || claims.size() == 1);
                    // Behind a pooler, the server's limits do not see the pool's size.
                    boolean sized = claim.scope() == Budget.Scope.POOLER || !proxied;
                    return judge(
                            claim.with(
                                    overridden ? Claim.Limit.given(request.maxConnections(), null) : claim.limit(),
                                    claim.perReplica() + (sized ? share(to, claim) - share(from, claim) : 0),
                                    new Claim.Seen(
                                            request.replicas() == null
                                                    ? claim.seen().replicas()
                                                    : null,
                                            claim.seen().undeclared(),
                                            null,
                                            false)),
                            each.fleet());
                })
                .min(Budgets.WORST_FIRST)
                .orElseGet(() -> alone(to));
    }

    private static int share(int size, Claim claim) {
        return BudgetedPool.share(size, claim.spreadOver());
    }

    private Budget judge(Claim claim, Fleet fleet) {
        return claim.judge(request.replicas() != null ? request.replicas() : fleet.replicas(), fleet.surge());
    }
}
