package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.Usage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Says what is missing when the risk is raised and no cause is proven. */
final class Undecided {

    private Undecided() {}

    static Finding describe(PoolFacts c, boolean backlog) {
        Usage usage = c.recent().usage();
        Pressure pressure = c.pool().pressure();
        String missing;
        String advice =
                "Look again in a few seconds. Meanwhile, the pool's holders and call sites show who has its connections.";
        if (pressure.slowToFill()) {
            missing = c.server().refusal() == Refusal.SILENT
                    ? "new connections hang while others are open, which may be a pooler's queue, a firewall or a silent server"
                    : "it cannot open more connections, and no error has shown why yet";
        } else if (!c.pool().tracked()) {
            missing = "only its gauges are read";
            advice = "The pool's note says why. Take a thread dump to see who holds its connections.";
        } else if (c.pool().capacity() <= 0) {
            missing = "all of its connections are held on purpose, for locks or subscriptions";
            advice = "Give the locks and subscriptions a pool of their own, or keep other borrowers off this one.";
        } else if (backlog) {
            missing = "the pool stood still for a while, and is now working off that backlog";
        } else if (PoolTooSmall.mayLackCores(c)) {
            missing =
                    "its statements use the server's CPU, and there is no earlier traffic to show whether the server has cores to spare";
            advice =
                    "Check the server's CPU. If it has room, raise the pool's size; if it is saturated, make the statements cheaper.";
        } else if (Sessions.missCalls(c)) {
            missing = "its holders wait for statements that the server is not running, and their sockets may be dead";
        } else if (c.significant(c.connections(usage.abandoned()))) {
            missing = "some connections are still out after their request or task has ended, and may yet be returned";
        } else if (usage.database() > usage.otherWork()
                && c.server().showsSessions()
                && Sessions.of(c).isEmpty()) {
            missing = "the time is in the database, and lock waits cannot be told from slow statements because "
                    + Objects.requireNonNullElse(c.server().problem(), "the server's sessions have not been read");
        } else {
            missing = "no single kind of work keeps most of the connections";
        }
        LittlesLaw law = c.assessment().littlesLaw();
        String state =
                !c.isQueueing() && law != null && law.requiredSize() > c.pool().capacity()
                        ? "needs " + law.requiredSize() + " connections by Little's Law and has " + c.size()
                        : pressure.waiting() == 0
                                ? "is running short of connections"
                                : "is short of connections (" + pressure.waiting() + " waiting)";
        List<String> ruledOut = ruledOut(c);
        return c.finding(FindingKind.CAUSE_UNDECIDED, c.severityByRisk())
                .evidence("missing", missing)
                .evidence("ruledOut", ruledOut)
                .evidence("waiting", pressure.waiting())
                .evidence("connectionsInDatabase", c.pool().tracked() ? c.connections(usage.database()) : null)
                .evidence("connectionsInOtherWork", c.pool().tracked() ? c.connections(usage.otherWork()) : null)
                .say(
                        "Pool '" + c.name() + "' " + state + ", and the cause is not decided: " + missing
                                + (ruledOut.isEmpty() ? "." : ". Ruled out: " + String.join(", ", ruledOut) + "."),
                        advice);
    }

    /** Only what was seen to be otherwise. */
    private static List<String> ruledOut(PoolFacts c) {
        Gauges gauges = c.pool().gauges();
        Pressure pressure = c.pool().pressure();
        boolean flowing = c.pool().tracked() && pressure.secondsSinceReturn() < 1;
        Optional<Sessions> sessions = Sessions.of(c).filter(seen -> seen.areAllVisible(c));
        Map<String, Boolean> answers = new LinkedHashMap<>();
        answers.put(
                "a starved JVM",
                !c.jvm().shortOfCpu() && !c.jvm().collecting() && !c.jvm().warmingUp());
        answers.put(
                "a pool that cannot connect",
                gauges.total() >= gauges.maximum() && c.server().refusal() == null);
        answers.put("a leak", flowing && c.pool().leftBehind().isEmpty());
        answers.put("a deadlock", flowing && c.pool().holders().stream().allMatch(hold -> hold.awaits() == null));
        answers.put(
                "database locks",
                sessions.filter(seen -> seen.waitingForLocks().isEmpty()).isPresent());
        answers.put(
                "work outside the database",
                c.pool().tracked()
                        && c.recent().usage().held() > 0
                        && !c.significant(c.connections(c.recent().usage().otherWork())));
        return answers.keySet().stream().filter(answers::get).toList();
    }
}
