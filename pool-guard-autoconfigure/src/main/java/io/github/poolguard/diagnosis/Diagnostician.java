package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.tracking.Period;
import io.github.poolguard.tracking.Pressure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the rules for causes on one pool's successive cases, and picks the cause. Not thread-safe. */
public final class Diagnostician {

    /** Worst first; among equals, those that account for most connections. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparingDouble(finding -> Objects.requireNonNullElse(finding.connections(), 0.0))
            .reversed();

    /**
     * The outcome for one pool.
     *
     * @param findings worst first
     */
    public record Verdict(List<Finding> findings, @Nullable Finding cause) {}

    private static final Verdict NOTHING = new Verdict(List.of(), null);

    private Verdict underPressure = NOTHING;

    public Verdict diagnose(Case c) {
        Risk risk = c.assessment().risk();
        if (c.assessment().queueing() && underPressure.cause() != null && isSubsiding(c)) {
            // The innocent traffic that drains the queue afterwards did not cause it.
            return underPressure;
        }
        List<Finding> findings = new ArrayList<>();
        Optional<Finding> connect = ConnectFailure.find(c);
        connect.ifPresent(findings::add);
        ConnectionLeak.find(c).ifPresent(findings::add);
        ExhaustionForecast.find(c).ifPresent(findings::add);
        NestedAcquisition.find(c).ifPresent(findings::add);
        OpenInViewHold.find(c).ifPresent(findings::add);
        WorkWhileHolding.find(c).ifPresent(findings::add);
        if (connect.isEmpty()) {
            Optional<Finding> queueing = PoolerFindings.queueing(c);
            queueing.ifPresent(findings::add);
            LockContention.find(c).ifPresent(findings::add);
            // Time in a pooler's queue looks like database time, and must not be blamed on statements or on the size.
            if (queueing.isEmpty()) {
                SlowDatabase.find(c).ifPresent(findings::add);
            }
            if (queueing.isEmpty() && findings.stream().noneMatch(finding -> explains(c, finding))) {
                PoolTooSmall.find(c).ifPresent(findings::add);
            }
        }
        findings.sort(WORST_FIRST);
        Finding cause = findings.stream()
                .filter(finding -> risk.atLeast(Risk.ELEVATED)
                        && (explains(c, finding)
                                || connect.filter(finding::equals).isPresent()))
                .findFirst()
                .orElse(null);
        if (cause == null && risk.atLeast(Risk.ELEVATED)) {
            findings.add(0, Undecided.describe(c));
        }
        Verdict verdict = new Verdict(List.copyOf(findings), cause);
        underPressure = c.assessment().queueing() ? verdict : NOTHING;
        return verdict;
    }

    private static boolean explains(Case c, Finding finding) {
        Double connections = finding.connections();
        return finding.severity() != Severity.INFO
                && connections != null
                && (!c.assessment().pressed() || c.significant(connections));
    }

    private static boolean isSubsiding(Case c) {
        Pressure pressure = c.pool().pressure();
        Period latest = c.pool().latest();
        boolean over = pressure.waiting() == 0
                && latest.peakWaiting() == 0
                && pressure.secondsSinceFailure() > 1
                && !pressure.cannotFill();
        return over || latest.attempts() < 0.7 * latest.usage().borrows();
    }
}
