package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.sizing.Trouble;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.Pressure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the rules in order about one pool's successive facts, and picks the cause. Not thread-safe. */
public final class Diagnostician {

    /** While the pool cannot connect, time in the driver says nothing of the statements. */
    private static final Rule CANNOT_CONNECT = Rule.of(ConnectFailure::find);

    /** Time in a pooler's queue looks like database time, and must not be blamed on statements or on the size. */
    private static final Rule POOLER_QUEUE = Rule.of(PoolerQueueing::find).unless(CANNOT_CONNECT);

    /** To add a cause, give it a {@link FindingKind}, a class, and a place here. */
    private static final List<Rule> RULES = List.of(
            CANNOT_CONNECT,
            Rule.of(ConnectionLeak::find),
            Rule.of(ExhaustionForecast::find),
            Rule.of(NestedAcquisition::find),
            Rule.of(OpenInViewHold::find),
            Rule.of(WorkWhileHolding::find),
            POOLER_QUEUE,
            Rule.of(LockContention::find).unless(CANNOT_CONNECT),
            Rule.of(SlowDatabase::find).unless(CANNOT_CONNECT, POOLER_QUEUE),
            Rule.of(PoolTooSmall::find).unless(CANNOT_CONNECT, POOLER_QUEUE).asLastResort());

    /** A queue is draining when so many fewer borrowers arrive than are served. */
    private static final double DRAINING = 0.7;

    /**
     * The outcome for one pool.
     *
     * @param findings worst first
     * @param size the advice that goes with the cause
     */
    public record Verdict(
            List<Finding> findings,
            @Nullable Finding cause,
            @Nullable SizeAdvice size) {

        public static final Verdict NONE = new Verdict(List.of(), null, null);
    }

    private Verdict whileQueueing = Verdict.NONE;

    public Verdict diagnose(PoolFacts c, Faults faults) {
        if (c.isQueueing() && whileQueueing.cause() != null && isSubsiding(c)) {
            // The innocent traffic that drains the queue afterwards did not cause it.
            return whileQueueing;
        }
        List<Finding> findings = askRules(c, faults);
        findings.sort(FindingBuilder.WORST_FIRST);
        boolean raised = c.assessment().risk().atLeast(Risk.ELEVATED);
        Finding cause = findings.stream()
                .filter(finding -> raised && explains(c, finding))
                .findFirst()
                .orElse(null);
        if (cause == null && raised) {
            faults.run("say what is undecided", () -> findings.add(0, Undecided.describe(c)));
        }
        Trouble trouble = cause != null ? FindingKind.of(cause).trouble() : raised ? Trouble.UNDECIDED : Trouble.NONE;
        Optional<SizeAdvice> size =
                faults.attempt("recommend a size", () -> c.sizer().apply(trouble), Optional.empty());
        Verdict verdict = new Verdict(List.copyOf(findings), cause, size.orElse(null));
        whileQueueing = c.isQueueing() ? verdict : Verdict.NONE;
        return verdict;
    }

    /** A rule that throws costs only its own finding, and the rules that stand on its having found nothing. */
    private static List<Finding> askRules(PoolFacts c, Faults faults) {
        List<Finding> findings = new ArrayList<>();
        List<Rule> notCleared = new ArrayList<>();
        for (Rule rule : RULES) {
            boolean ruledOut = !Collections.disjoint(notCleared, rule.ruledOutBy())
                    || (rule.lastResort()
                            && (faults.any() || findings.stream().anyMatch(finding -> explains(c, finding))));
            if (!ruledOut
                    && faults.attempt(
                            "run one of its rules",
                            () -> rule.find().apply(c).map(findings::add).orElse(false),
                            true)) {
                notCleared.add(rule);
            }
        }
        return findings;
    }

    private static boolean explains(PoolFacts c, Finding finding) {
        Double connections = finding.connections();
        // Connections that are missing are no share of those in use.
        boolean missing =
                FindingKind.SERVER_CONNECTIONS_EXHAUSTED.is(finding) || FindingKind.DATABASE_UNREACHABLE.is(finding);
        return finding.severity() != Severity.INFO
                && connections != null
                && (missing || !c.isShort() || c.significant(connections));
    }

    private static boolean isSubsiding(PoolFacts c) {
        Pressure pressure = c.pool().pressure();
        Period latest = c.pool().latest();
        boolean over = pressure.waiting() == 0
                && latest.peakWaiting() == 0
                && pressure.secondsSinceFailure() > 1
                && !pressure.cannotFill();
        return over || latest.attempts() < DRAINING * latest.usage().borrows();
    }
}
