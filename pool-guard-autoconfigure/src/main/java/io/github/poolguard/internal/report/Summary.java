package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.LoadLevel;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The worst thing in a report, in one sentence. */
final class Summary {

    private Summary() {}

    /** The findings are worst first. */
    static String of(Risk risk, List<Finding> findings, Collection<PoolState> pools) {
        if (risk.atLeast(Risk.HIGH)) {
            PoolState worst = pools.stream()
                    .filter(pool -> pool.report().risk() == risk)
                    .findFirst()
                    .orElseThrow();
            // With nobody waiting yet, the forecast is the news.
            return worst.findings().stream()
                    .filter(FindingKind.EXHAUSTION_FORECAST::is)
                    .findFirst()
                    .orElse(worst.moment().lead())
                    .summary();
        }
        if (!findings.isEmpty() && findings.get(0).severity() != Severity.INFO) {
            return findings.get(0).summary();
        }
        if (pools.isEmpty()) {
            return "There is no HikariCP pool to watch; declare one as a bean, or pass it to poolGuard.watch(name, pool).";
        }
        Optional<PoolFacts> waitedFor = pools.stream()
                .map(PoolState::facts)
                .filter(pool -> pool.assessment().load() == LoadLevel.WAITING
                        && pool.pool().pressure().waiting() > 0)
                .findFirst();
        if (waitedFor.isPresent()) {
            return "Borrowers have begun to wait for pool '" + waitedFor.get().name()
                    + "', too briefly so far to tell a shortage from a burst; look again in a few seconds.";
        }
        if (risk == Risk.UNKNOWN) {
            return "There has been too little traffic to judge; look again after 20 borrows.";
        }
        return findings.stream().anyMatch(FindingKind.BUDGET_UNKNOWN::is)
                ? "No pool is short of connections, but whether they fit the server is not known; see the budget-unknown finding."
                : "No pool is short of connections, and all fit their servers.";
    }
}
