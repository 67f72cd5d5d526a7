package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.OpenInViewOn;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.RemoteCall;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A remote call with a connection in hand, before it has made the pool short. */
final class CallWhileHolding {

    private CallWhileHolding() {}

    /** One for each line, but for those that another finding already blames. */
    static List<Finding> find(PoolFacts c, List<Finding> others) {
        Set<String> blamed = others.stream()
                .filter(other -> other.severity() != Severity.INFO)
                .map(other -> String.valueOf(other.culpritMethod()))
                .collect(Collectors.toSet());
        return c.pool().calls().stream()
                .map(seen -> describe(
                        c.finding(FindingKind.CALL_WHILE_HOLDING, Severity.INFO),
                        c.name(),
                        c.pool().capacity(),
                        seen.call(),
                        seen.work(),
                        c.pool()
                                .sites()
                                .usageOf(seen.call().borrow().site())
                                .filter(usage -> usage.borrows() >= 1)
                                .orElse(null),
                        c.pool().sites().seconds()))
                .filter(finding -> !blamed.contains(String.valueOf(finding.culpritMethod())))
                .toList();
    }

    /** With the usage of its site over so many seconds, it says how much room is left. */
    static Finding describe(
            FindingBuilder finding,
            String pool,
            int size,
            RemoteCall call,
            @Nullable String work,
            @Nullable Usage usage,
            double seconds) {
        Activity activity = call.activity();
        Site site = call.borrow().site();
        String danger = "if the other side takes a second, " + size + " such calls a second fill the pool";
        if (usage != null && usage.held() > 0) {
            double hold = usage.held() / usage.borrows();
            double rate = usage.borrows() / seconds;
            finding.evidence("meanHoldMillis", 1000 * hold)
                    .evidence("borrowsPerSecond", rate)
                    .evidence("fillsPoolAtPerSecond", size / hold)
                    .evidence("fillsPoolAtHoldMillis", 1000 * size / rate);
            danger = "the pool would fill at " + Words.number(size / hold) + " such calls a second, or at the present "
                    + Words.number(rate) + " if the other side took " + Words.duration(size / rate);
        }
        finding.culprit(site, activity.place(), work)
                .evidence("doing", activity.kind().description())
                .evidence("doingAt", activity.at())
                .evidence("borrowedAt", site.culprit());
        String problem = site.describe(activity.place(), work) + " holds a connection of pool '" + pool
                + "' while it is " + activity.kind().description() + ", so " + danger;
        return !call.inTransaction() && !activity.afterCommit() && site.requestEntityManager()
                ? OpenInViewOn.turnOff(
                        finding, problem + "; the connection is only kept by open-in-view, so turn that off.")
                : finding.say(
                        problem + "; do not hold a connection during the call.",
                        WorkWhileHolding.advice(activity, call.inTransaction()));
    }
}
