package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.snapshot.LoadLevel;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A report in one sentence: what is happening now, and failing that the worst standing warning. */
final class Summary {

    private Summary() {}

    /** The findings are worst first. */
    static String of(Risk risk, List<Finding> findings, Collection<PoolState> pools) {
        return happening(risk, pools)
                .or(() -> findings.stream()
                        .limit(1)
                        .filter(Summary::isAnAlarm)
                        .map(Finding::summary)
                        .findFirst())
                .orElseGet(() -> quiet(risk, findings, pools));
    }

    private static boolean isAnAlarm(Finding finding) {
        return finding.severity() != Severity.INFO;
    }

    private static Optional<String> happening(Risk risk, Collection<PoolState> pools) {
        if (risk.atLeast(Risk.ELEVATED)) {
            return pools.stream()
                    .filter(pool -> pool.report().risk() == risk)
                    .flatMap(Summary::trouble)
                    .findFirst();
        }
        return pools.stream()
                .map(PoolState::facts)
                .filter(pool -> pool.assessment().load() == LoadLevel.WAITING
                        && pool.pool().pressure().waiting() > 0)
                .map(pool -> "Borrowers have begun to wait for pool '" + pool.name()
                        + "', too briefly so far to tell a shortage from a burst; look again in a few seconds.")
                .findFirst();
    }

    private static Stream<String> trouble(PoolState pool) {
        Finding lead = pool.moment().lead();
        if (!pool.report().risk().atLeast(Risk.HIGH)) {
            return Stream.of(lead).filter(Summary::isAnAlarm).map(Finding::summary);
        }
        // With nobody waiting yet, the forecast is the news.
        return Stream.concat(pool.findings().stream().filter(FindingKind.EXHAUSTION_FORECAST::is), Stream.of(lead))
                .map(Finding::summary);
    }

    private static String quiet(Risk risk, List<Finding> findings, Collection<PoolState> pools) {
        if (pools.isEmpty()) {
            return "There is no HikariCP pool to watch; declare one as a bean, or pass it to poolGuard.watch(name, pool).";
        }
        if (risk == Risk.UNKNOWN) {
            return "There has been too little traffic to judge; look again after 20 borrows.";
        }
        if (risk != Risk.LOW) {
            return "The risk is raised only by what poolguard.ignore accepts.";
        }
        if (findings.stream().anyMatch(FindingKind.BUDGET_UNKNOWN::is)) {
            return "No pool is short of connections, but whether they fit the server is not known; see the budget-unknown finding.";
        }
        return findings.stream().anyMatch(finding -> finding.accepted() != null)
                ? "No pool is short of connections, and nothing is wrong but what poolguard.ignore accepts."
                : "No pool is short of connections, and all fit their servers.";
    }
}
