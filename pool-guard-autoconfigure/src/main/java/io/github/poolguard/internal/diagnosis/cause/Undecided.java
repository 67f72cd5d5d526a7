package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.Usage;
import java.util.Objects;

/** Says what is missing when the risk is raised and no cause is proven. */
final class Undecided {

    private Undecided() {}

    static Finding describe(PoolFacts c) {
        Usage usage = c.recent().usage();
        Pressure pressure = c.pool().pressure();
        String missing;
        String advice = "Look again in a few seconds, and meanwhile at the pool's holders and call sites.";
        if (pressure.slowToFill()) {
            missing = c.server().refusal() == Refusal.SILENT
                    ? "new connections hang while others are open, which may be a pooler's queue, a firewall or a silent server"
                    : "it cannot open more connections, and no error has shown why yet";
        } else if (!c.pool().tracked()) {
            missing = "only its gauges are read";
            advice = "The pool's note says why. Take a thread dump to see who holds its connections.";
        } else if (c.significant(c.connections(usage.abandoned()))) {
            missing = "connections have outlived their owners, and may yet be returned";
        } else if (usage.database() > usage.otherWork()
                && c.server().readable()
                && Sessions.of(c).isEmpty()) {
            missing = "the time is in the database, and lock waits cannot be told from slow statements because "
                    + Objects.requireNonNullElse(c.server().problem(), "the server's sessions have not been read");
        } else {
            missing = "no one kind of hold stands out";
        }
        LittlesLaw law = c.assessment().littlesLaw();
        String state =
                !c.isQueueing() && law != null && law.requiredSize() > c.pool().capacity()
                        ? "needs " + law.requiredSize() + " connections by Little's Law and has " + c.size()
                        : pressure.waiting() == 0
                                ? "is running short of connections"
                                : "is short of connections (" + pressure.waiting() + " waiting)";
        return c.finding(FindingKind.CAUSE_UNDECIDED, c.severityByRisk())
                .evidence("missing", missing)
                .evidence("waiting", pressure.waiting())
                .evidence("connectionsInDatabase", c.pool().tracked() ? c.connections(usage.database()) : null)
                .evidence("connectionsInOtherWork", c.pool().tracked() ? c.connections(usage.otherWork()) : null)
                .say("Pool '" + c.name() + "' " + state + ", and the cause is not decided: " + missing + ".", advice);
    }
}
