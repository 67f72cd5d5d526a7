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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the rules for causes on one pool's successive cases, and picks the cause. Not thread-safe. */
public final class Diagnostician {

    /** Worst first; among equals, those that account for most connections, and then a fault of our own. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparingDouble(finding -> Objects.requireNonNullElse(finding.connections(), 0.0))
            .thenComparing(finding -> finding.id().equals(Faults.ID))
            .reversed();

    /**
     * The outcome for one pool.
     *
     * @param findings worst first
     */
    public record Verdict(List<Finding> findings, @Nullable Finding cause) {}

    public static final Verdict NOTHING = new Verdict(List.of(), null);

    private Verdict underPressure = NOTHING;

    /** A rule that throws costs only its own finding, and the rules that stand on its having found nothing. */
    public Verdict diagnose(Case c, Faults faults) {
        Risk risk = c.assessment().risk();
        if (c.assessment().queueing() && underPressure.cause() != null && isSubsiding(c)) {
            // The innocent traffic that drains the queue afterwards did not cause it.
            return underPressure;
        }
        List<Finding> findings = new ArrayList<>();
        Rules rules = new Rules(c, faults, findings);
        Finding connect = rules.ask(ConnectFailure::find) ? findings.get(0) : null;
        rules.ask(ConnectionLeak::find);
        rules.ask(ExhaustionForecast::find);
        rules.ask(NestedAcquisition::find);
        rules.ask(OpenInViewHold::find);
        rules.ask(WorkWhileHolding::find);
        if (connect == null) {
            boolean queueing = rules.ask(PoolerFindings::queueing);
            rules.ask(LockContention::find);
            // Time in a pooler's queue looks like database time, and must not be blamed on statements or on the size.
            if (!queueing && !faults.any()) {
                rules.ask(SlowDatabase::find);
            }
            if (!queueing && !faults.any() && findings.stream().noneMatch(finding -> explains(c, finding))) {
                rules.ask(PoolTooSmall::find);
            }
        }
        findings.sort(WORST_FIRST);
        Finding cause = findings.stream()
                .filter(finding -> risk.atLeast(Risk.ELEVATED) && (explains(c, finding) || finding.equals(connect)))
                .findFirst()
                .orElse(null);
        if (cause == null && risk.atLeast(Risk.ELEVATED)) {
            faults.run("say what is undecided", () -> findings.add(0, Undecided.describe(c)));
        }
        Verdict verdict = new Verdict(List.copyOf(findings), cause);
        underPressure = c.assessment().queueing() ? verdict : NOTHING;
        return verdict;
    }

    private record Rules(Case c, Faults faults, List<Finding> findings) {

        /** Adds what the rule finds, and returns whether it found anything. */
        boolean ask(Function<Case, Optional<Finding>> rule) {
            return faults.attempt(
                    "run one of its rules",
                    () -> rule.apply(c).map(findings::add).orElse(false),
                    false);
        }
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
