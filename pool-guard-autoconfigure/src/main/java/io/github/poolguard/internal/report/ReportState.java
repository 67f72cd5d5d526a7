package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.budget.Budgets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One report, with what is needed to go deeper into it. Immutable.
 *
 * @param pools those that could be examined
 * @param serversTried whether the probe has been to every server once
 */
record ReportState(Report report, Map<String, PoolState> pools, boolean serversTried, Budgets budgets) {

    static ReportState starting(Instant time) {
        return new ReportState(
                new Report(
                        Risk.UNKNOWN,
                        "The application is still starting.",
                        time.toString(),
                        time.toString(),
                        null,
                        List.of(),
                        Map.of(),
                        List.of(),
                        List.of(),
                        List.of()),
                Map.of(),
                false,
                Budgets.NONE);
    }

    ReportState stale(long seconds, @Nullable Throwable lastFault) {
        return new ReportState(UnknownReports.stale(report, seconds, lastFault), pools, serversTried, budgets);
    }

    Optional<PoolDetail> detail(String name) {
        PoolReport pool = report.pools().get(name);
        if (pool == null) {
            return Optional.empty();
        }
        PoolState state = pools.get(name);
        List<Finding> findings = new ArrayList<>();
        if (report.staleSeconds() != null) {
            findings.add(report.findings().get(0));
        }
        if (state != null) {
            findings.addAll(state.findings());
            return Optional.of(PoolDetails.of(state, pool, List.copyOf(findings)));
        }
        report.findings().stream()
                .filter(finding -> name.equals(finding.pool()))
                .forEach(findings::add);
        return Optional.of(
                new PoolDetail(name, pool, List.copyOf(findings), List.of(), List.of(), List.of(), 0, null, List.of()));
    }
}
