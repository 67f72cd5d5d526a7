package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.diagnosis.Question;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.sizing.Trouble;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the rules in order about one pool's successive facts, and picks the cause. Not thread-safe. */
public final class Diagnostician {

    /** Long holds then say nothing about the code. */
    private static final Rule STARVED = Rule.of(JvmStarved::find);

    private static final Rule SUSPENDED = Rule.of(PoolSuspended::find);

    /** While the pool cannot connect, or its sockets are dead, time in the driver says nothing of the statements. */
    private static final Rule CANNOT_CONNECT = Rule.of(ConnectFailure::find).unless(SUSPENDED);

    private static final Rule DEAD = Rule.of(DeadConnections::find).unless(STARVED, SUSPENDED, CANNOT_CONNECT);

    /** Time in a pooler's queue looks like database time, and must not be blamed on statements or on the size. */
    private static final Rule POOLER_QUEUE = Rule.of(PoolerQueueing::find).unless(STARVED, CANNOT_CONNECT, DEAD);

    /** In the order of their {@link Question}. To add a cause, give it a {@link FindingKind}, a class, and a place here. */
    private static final List<Rule> RULES = List.of(
            STARVED,
            SUSPENDED,
            CANNOT_CONNECT,
            DEAD,
            POOLER_QUEUE,
            Rule.of(SlowConnect::find).unless(STARVED, SUSPENDED, CANNOT_CONNECT, DEAD, POOLER_QUEUE),
            Rule.of(ConnectionLeak::find),
            Rule.of(NestedAcquisition::find),
            Rule.of(CrossThreadDeadlock::find),
            Rule.of(LockContention::find).unless(CANNOT_CONNECT),
            Rule.of(ExhaustionForecast::find),
            Rule.of(OpenInViewHold::find).unless(STARVED),
            Rule.of(WorkWhileHolding::find).unless(STARVED),
            Rule.of(SlowDatabase::find).unless(STARVED, CANNOT_CONNECT, DEAD, POOLER_QUEUE),
            Rule.of(SlowConnect::slow).unless(CANNOT_CONNECT, POOLER_QUEUE).asLastResort(),
            Rule.givenEarlierCause(Demand::find)
                    .unless(CANNOT_CONNECT, POOLER_QUEUE)
                    .asLastResort());

    /** The facts go back this far, so for this long they still show the traces of a cause that has ended. */
    private static final long AFTERMATH = Nanos.seconds(Pressure.SPAN_SECONDS + 0.5);

    /**
     * The outcome for one pool.
     *
     * @param findings worst first
     * @param size the advice that goes with the cause
     * @param recovering whether the cause has ended, and only its queue is left
     */
    public record Verdict(
            List<Finding> findings,
            @Nullable Finding cause,
            @Nullable SizeAdvice size,
            boolean recovering) {
        public static final Verdict NONE = new Verdict(List.of(), null, null, false);
    }

    private final Backlog backlog = new Backlog();

    /** The last verdict with a cause since borrowers began to queue. */
    private Verdict proven = Verdict.NONE;

    private long provenAt;

    public Verdict diagnose(PoolFacts c, Faults faults) {
        Verdict verdict = judge(c, faults);
        List<Finding> habits = faults.attempt(
                "review its remote calls", () -> CallWhileHolding.find(c, verdict.findings()), List.of());
        return new Verdict(
                Stream.concat(verdict.findings().stream(), habits.stream()).toList(),
                verdict.cause(),
                verdict.size(),
                verdict.recovering());
    }

    private Verdict judge(PoolFacts c, Faults faults) {
        proven = c.isQueueing() ? proven : Verdict.NONE;
        Finding earlier = proven.cause();
        List<Finding> findings = askRules(c, earlier, faults);
        findings.sort(FindingBuilder.WORST_FIRST);
        boolean raised = c.assessment().risk().atLeast(Risk.ELEVATED);
        Finding found = findings.stream()
                .filter(finding -> raised && explains(c, finding))
                .findFirst()
                .orElse(null);

        boolean afterEarlier = earlier != null && c.pool().at() - provenAt < AFTERMATH;
        boolean demand = found != null && question(found) == Question.DEMAND;
        boolean trace = found != null && earlier != null && isTrace(c, found, earlier, afterEarlier);
        backlog.observe(c, found != null && !demand && !trace);
        boolean onlyBacklog = (found == null || demand) && backlog.explainsQueue(c);
        if (earlier != null && (found == null || trace || onlyBacklog)) {
            if (isDraining(c) || (demand && !afterEarlier)) {
                return beside(findings, recovering(c, earlier), true);
            }
            if (afterEarlier) {
                return beside(findings, earlier, false);
            }
        }
        Finding cause = onlyBacklog ? null : found;
        if (cause == null && raised) {
            findings.remove(found);
            faults.run(
                    "say what is undecided",
                    () -> findings.add(0, Undecided.describe(c, demand || (onlyBacklog && isDraining(c)))));
        }
        Trouble trouble = cause != null
                ? FindingKind.of(cause).trouble()
                : raised ? Trouble.UNDECIDED : c.assessment().throttle() ? Trouble.THROTTLE : Trouble.NONE;
        Optional<SizeAdvice> size =
                faults.attempt("recommend a size", () -> c.sizer().advise(trouble), Optional.empty());
        Verdict verdict = new Verdict(List.copyOf(findings), cause, size.orElse(null), false);
        if (cause != null && c.isQueueing()) {
            proven = verdict;
            provenAt = c.pool().at();
        }
        return verdict;
    }

    /** A rule that throws costs only its own finding, and the rules that stand on its having found nothing. */
    private static List<Finding> askRules(PoolFacts c, @Nullable Finding earlier, Faults faults) {
        List<Finding> findings = new ArrayList<>();
        List<Rule> notCleared = new ArrayList<>();
        for (Rule rule : RULES) {
            boolean ruledOut = !Collections.disjoint(notCleared, rule.ruledOutBy())
                    || (rule.lastResort()
                            && (faults.any() || findings.stream().anyMatch(finding -> explains(c, finding))));
            if (!ruledOut
                    && faults.attempt(
                            "run one of its rules",
                            () -> rule.find()
                                    .apply(c, Optional.ofNullable(earlier).map(FindingKind::of))
                                    .map(findings::add)
                                    .orElse(false),
                            true)) {
                notCleared.add(rule);
            }
        }
        return findings;
    }

    private static boolean explains(PoolFacts c, Finding finding) {
        Double connections = finding.connections();
        // Connections that are missing are no share of those in use.
        return finding.severity() != Severity.INFO
                && connections != null
                && (question(finding) == Question.SUPPLY || !c.isShort() || c.significant(connections));
    }

    private static Question question(Finding cause) {
        return FindingKind.of(cause).question();
    }

    /**
     * Holds and demand are judged by averages, in which an incident lingers, and a backlog that is set free keeps the JVM
     * busy. None of the three names a new cause while the queue goes down.
     */
    private static boolean isTrace(PoolFacts c, Finding found, Finding earlier, boolean afterEarlier) {
        return (afterEarlier && question(found).compareTo(question(earlier)) > 0)
                || (isByAverages(found) && !found.id().equals(earlier.id()) && isDraining(c));
    }

    private static boolean isByAverages(Finding finding) {
        return question(finding) == Question.JVM || question(finding).compareTo(Question.HOLDS) >= 0;
    }

    private static boolean isDraining(PoolFacts c) {
        Pressure pressure = c.pool().pressure();
        boolean empty = pressure.waiting() == 0 && pressure.secondsSinceFailure() > 1 && !pressure.cannotFill();
        return empty || (c.pool().latest().queueShrank() && pressure.secondsSinceReturn() < 1);
    }

    /** The earlier cause stands. What was found by averages is only its trace, but a fault that is there now is still told. */
    private Verdict beside(List<Finding> found, Finding cause, boolean recovering) {
        Stream<Finding> faults = found.stream()
                .filter(finding -> !isByAverages(finding) && !finding.id().equals(cause.id()));
        return new Verdict(Stream.concat(Stream.of(cause), faults).toList(), cause, proven.size(), recovering);
    }

    private static Finding recovering(PoolFacts c, Finding cause) {
        int waiting = c.pool().pressure().waiting();
        return FindingBuilder.reworded(
                cause,
                "Pool '" + c.name() + "' is recovering from " + cause.id()
                        + (cause.culprit() == null ? "" : " at " + cause.culprit())
                        + (waiting == 0
                                ? ", and nobody is waiting now."
                                : "; the " + waiting + " who are still waiting are its backlog."));
    }
}
