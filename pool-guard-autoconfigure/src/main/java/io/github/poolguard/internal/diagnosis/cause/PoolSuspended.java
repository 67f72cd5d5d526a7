package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import java.util.Optional;

/** The application, or somebody through JMX, has told the pool to hand nothing out. */
final class PoolSuspended {

    private PoolSuspended() {}

    static Optional<Finding> find(PoolFacts c) {
        if (!c.pool().gauges().supply().suspended() || !c.isShort()) {
            return Optional.empty();
        }
        return Optional.of(
                c.finding(FindingKind.POOL_SUSPENDED, c.severityByRisk())
                        .accountsFor(c.size())
                        .evidence("waiting", c.pool().pressure().waiting())
                        .evidence("longestWaitSeconds", c.pool().pressure().longestWait())
                        .say(
                                "Pool '" + c.name()
                                        + "' has been suspended, so its borrowers wait with no timeout; resume it.",
                                "Call resumePool() on its HikariPoolMXBean, in code or through JMX. Then find out what called suspendPool(): a failover or a change of password may have stopped halfway."));
    }
}
