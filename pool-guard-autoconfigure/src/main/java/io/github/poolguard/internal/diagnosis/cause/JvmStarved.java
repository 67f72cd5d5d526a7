package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.JvmLoad;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.support.Words;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Holds are long because this JVM is not running freely. Time that is really spent waiting for something else does not count. */
final class JvmStarved {

    /** A holder waits for the CPU once when a call returns, and is put aside about once more while it works. */
    private static final int WAKES_PER_CALL = 2;

    private JvmStarved() {}

    static Optional<Finding> find(PoolFacts c) {
        JvmLoad jvm = c.jvm();
        boolean slowed = jvm.shortOfCpu() || jvm.collecting();
        if (!c.isShort() || !(slowed || jvm.warmingUp())) {
            return Optional.empty();
        }
        double connections = slowed ? slowedConnections(c) : coldConnections(c);
        if (connections < c.pool().capacity() / 2.0 || connections <= 0) {
            return Optional.empty();
        }
        FindingBuilder finding = c.finding(FindingKind.JVM_STARVED, c.severityByLoad())
                .accountsFor(Math.min(c.size(), connections))
                .evidence("threadsWaitForCpuMillis", 1000 * jvm.lateSeconds())
                .evidence("shareInGarbageCollection", jvm.collectingShare())
                .evidence("classesLoadedPerSecond", jvm.classesPerSecond());
        String held = "Connections of pool '" + c.name() + "' are held longer because the JVM ";
        if (jvm.collecting()) {
            return Optional.of(
                    finding.say(
                            held + "spends " + Math.round(100 * jvm.collectingShare())
                                    + "% of its time collecting garbage; look at the heap, not at the pool.",
                            "Take a heap histogram or dump, and look for a leak or a very large result. Raise -Xmx or restart meanwhile."));
        }
        return Optional.of(
                jvm.shortOfCpu()
                        ? finding.say(
                                held + "is short of CPU: its threads wait " + Words.duration(jvm.lateSeconds())
                                        + " for their turn" + (jvm.warmingUp() ? " while it warms up" : "")
                                        + "; give it more CPU or less traffic.",
                                "Check the container's CPU limit and throttling, and what else runs on the machine. A thread dump shows whether the application's own threads use it up.")
                        : finding.say(
                                held + "is still warming up; it should pass by itself.",
                                "Send a new instance its traffic gradually, or warm it up before it reports that it is ready."));
    }

    private static double slowedConnections(PoolFacts c) {
        Usage usage = c.recent().usage();
        double inDriver = c.connections(usage.database());
        double notOnServer =
                inDriver - Sessions.of(c).map(Sessions::meanRunning).orElse(0.0);
        double byDelays = c.connections(usage.statements() + usage.borrows())
                        * WAKES_PER_CALL
                        * c.jvm().lateSeconds()
                + inDriver * c.jvm().collectingShare();
        // Until the server has been read, only a pause of the whole JVM is known not to be a slow statement.
        boolean told = Sessions.of(c).isPresent()
                || !c.server().showsSessions()
                || c.jvm().collecting();
        return (told ? Math.max(0, Math.min(notOnServer, byDelays)) : 0) + waitingForCpu(c);
    }

    private static double waitingForCpu(PoolFacts c) {
        JvmLoad jvm = c.jvm();
        double ownCode = outsideDriver(c, site -> site.shareDoing(Activity.Kind.COMPUTING::equals));
        // More holders in their own code than there are cores use the CPU up themselves, but for their waits for it.
        return (jvm.collecting() || ownCode <= jvm.cores()
                        ? ownCode
                        : outsideDriver(
                                c, site -> site.shareDoing(Activity.Kind.COMPUTING::equals) * shareInDelays(site, jvm)))
                + outsideDriver(
                        c,
                        site -> site.activities().isEmpty() && shareInDelays(site, jvm) == 1
                                ? 1
                                : site.shareDoing(kind -> kind.needsCpu() && kind != Activity.Kind.COMPUTING));
    }

    /** Whether this site's time outside the driver is no more than it waits for a CPU, and so says nothing of its code. */
    static boolean explains(JvmLoad jvm, SiteUsage site) {
        return jvm.shortOfCpu() && SiteShare.doing(site).needsCpu() && shareInDelays(site, jvm) == 1;
    }

    /** The part of a site's time outside the driver that waits for a CPU would fill. */
    private static double shareInDelays(SiteUsage site, JvmLoad jvm) {
        double delays = WAKES_PER_CALL * jvm.lateSeconds() * site.usage().borrows();
        return delays >= site.usage().otherWork() ? 1 : delays / site.usage().otherWork();
    }

    /** Libraries are slow until they are compiled. A site with a calm past is warm, and a long run of statements is slow in any case. */
    private static double coldConnections(PoolFacts c) {
        return outsideDriver(
                c,
                site -> SlowDatabase.baseline(c, site.site()).isPresent() || SiteShare.isChatty(site)
                        ? 0
                        : site.shareDoing(kind -> kind == Activity.Kind.LOADING || kind == Activity.Kind.MAPPING));
    }

    private static double outsideDriver(PoolFacts c, ToDoubleFunction<SiteUsage> share) {
        return c.connections(c.recent().sites().stream()
                .mapToDouble(site -> site.usage().otherWork() * share.applyAsDouble(site))
                .sum());
    }
}
