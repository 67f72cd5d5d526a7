package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.tracking.Custody;
import io.github.poolguard.tracking.OpenHold;
import io.github.poolguard.tracking.PoolSnapshot;
import io.github.poolguard.tracking.Site;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Connections were left behind by the request, task or thread that borrowed them. */
public final class ConnectionLeak {

    private ConnectionLeak() {}

    /** When the leak alone will have taken every connection, once two leaks have given it a rate. */
    public static @Nullable Double secondsUntilEmpty(PoolSnapshot pool) {
        List<OpenHold> lost = lost(pool);
        return pool.holders(Custody.LEAKED).isEmpty() || lost.size() < 2
                ? null
                : Math.max(0, pool.capacity() - lost.size()) / rate(lost);
    }

    private static List<OpenHold> lost(PoolSnapshot pool) {
        return pool.holders().stream()
                .filter(hold -> hold.custody() == Custody.LEAKED || hold.custody() == Custody.ORPHANED)
                .toList();
    }

    /** Counted from the first leak up to now, so that it falls once the leaking stops. */
    private static double rate(List<OpenHold> lost) {
        return (lost.size() - 0.5) / lost.get(0).ageSeconds();
    }

    static Optional<Finding> find(Case c) {
        List<OpenHold> leaked = c.pool().holders(Custody.LEAKED);
        if (leaked.isEmpty()) {
            return Optional.empty();
        }
        List<OpenHold> lost = lost(c.pool());
        List<Site> sites = Ranking.byCount(lost.stream().map(OpenHold::site).filter(site -> site.culprit() != null));
        Site site = sites.isEmpty() ? null : sites.get(0);
        OpenHold example = lost.stream()
                .filter(hold -> hold.site().equals(site))
                .findFirst()
                .orElse(leaked.get(0));
        Double untilEmpty = secondsUntilEmpty(c.pool());
        boolean critical = c.assessment().risk().atLeast(Risk.HIGH);
        return Optional.of(c.finding("connection-leak", critical ? Severity.CRITICAL : Severity.WARNING)
                .accountsFor(leaked.size(), "only delays it")
                .culprit(site)
                .evidence("leaked", leaked.size())
                .evidence("oldestSeconds", leaked.get(0).ageSeconds())
                .evidence(
                        "owner",
                        example.request()
                                ? "the request has ended"
                                : example.ownerEnded() ? "the task or thread has ended" : "the thread has moved on")
                .evidence("thread", example.thread())
                .evidence("statement", example.statement())
                .evidence("leaksPerMinute", untilEmpty == null ? null : 60 * rate(lost))
                .evidence("secondsUntilEmpty", untilEmpty)
                .evidence(
                        "otherSites",
                        sites.stream().skip(1).limit(3).map(Words::place).toList())
                .say(
                        c.share(leaked.size()) + (leaked.size() == 1 ? " was" : " were") + " borrowed by "
                                + Words.place(site) + " and never closed"
                                + (untilEmpty == null || untilEmpty == 0
                                        ? ""
                                        : ", which empties the pool in about " + Words.duration(untilEmpty))
                                + "; close it on every path.",
                        "Use try-with-resources for the Connection, or for the Stream or EntityManager that holds it, so that early returns and exceptions close it too."
                                + " Only a restart brings leaked connections back."));
    }
}
