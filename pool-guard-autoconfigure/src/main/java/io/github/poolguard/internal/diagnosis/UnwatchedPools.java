package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.pool.OtherPools;
import io.github.poolguard.internal.support.SafeText;
import io.github.poolguard.internal.support.Words;
import java.util.Optional;

/** Tells of the Hikari pools in this JVM that the report does not cover. Not thread-safe. */
public final class UnwatchedPools {

    /** Fewer can be a library's own, or one that is being replaced. */
    private static final int MULTIPLYING = 3;

    private static final int NAMES_SHOWN = 5;

    private int fewest = Integer.MAX_VALUE;

    public Optional<Finding> find(OtherPools others) {
        int unknown = others.unknown().size();
        fewest = Math.min(fewest, unknown);
        if (others.count() == 0) {
            return Optional.empty();
        }
        boolean multiplying = unknown - fewest >= MULTIPLYING;
        String pools =
                "This JVM has " + Words.count(others.count(), "Hikari pool") + " that this report does not cover";
        return Optional.of(
                new FindingBuilder(FindingKind.UNWATCHED_POOLS, multiplying ? Severity.WARNING : Severity.INFO)
                        .evidence("pools", others.count())
                        .evidence("inOtherContexts", others.inOtherContexts())
                        .evidence("openedSinceStartUp", unknown - fewest)
                        .evidence(
                                "names",
                                others.unknown().stream()
                                        .limit(NAMES_SHOWN)
                                        .map(SafeText::label)
                                        .toList())
                        .say(
                                multiplying
                                        ? pools + ", " + (unknown - fewest)
                                                + " of them opened since start-up, and each keeps connections that no budget counts; reuse or close them."
                                        : pools + ", with connections that its budgets do not count.",
                                (multiplying
                                                ? "Look for code that builds a DataSource for each call or tenant. Keep one for each database, and close those that are done with. "
                                                : "")
                                        + "To have a pool reported, declare it as a bean or use the one that poolGuard.watch(name, pool) returns."));
    }
}
