package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.sizing.Traffic;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Words;
import java.util.Optional;

/** The server answers, but the pool's one connecting thread is stuck in a login or cannot keep up. */
final class SlowConnect {

    /** Hikari pauses for up to five seconds after a failure, and is not stuck until that is over. */
    private static final double BACK_OFF_SECONDS = 5.5;

    /** A pool that has gained a connection in the last tick or two is about to be full, unless it lacks very many. */
    private static final double SLOW_LOGIN_SECONDS = 0.15;

    /** Hikari opens about so many in a second at best. */
    private static final int OPENED_IN_A_SECOND = 30;

    private static final double MOSTLY = 0.5;

    private SlowConnect() {}

    /** With more demand than a full pool could carry, the other questions come first. */
    static Optional<Finding> find(PoolFacts c) {
        return stuck(c).or(() -> Traffic.of(c.recent(), c.pool()).demand() <= c.size() ? slow(c) : Optional.empty());
    }

    private static boolean isOpening(PoolFacts c) {
        return c.assessment().risk().atLeast(Risk.ELEVATED)
                && c.pool().gauges().supply().opening()
                && c.pool().pressure().secondsSinceConnectFailure() > BACK_OFF_SECONDS;
    }

    private static Optional<Finding> stuck(PoolFacts c) {
        Pressure pressure = c.pool().pressure();
        boolean probeGotIn = c.server().reading() != null
                && c.server().refusal() == null
                && c.server().readingAge(c.pool().at()) + 1 < pressure.unfilledSeconds();
        if (!isOpening(c) || !pressure.cannotFill() || !probeGotIn) {
            return Optional.empty();
        }
        return Optional.of(
                finding(c, "stuck")
                        .driverSettings(c.driverTimeouts())
                        .say(
                                has(c) + " because Hikari's one connecting thread has been in a login for "
                                        + Words.duration(pressure.unfilledSeconds()) + ", though "
                                        + c.address().server()
                                        + " has answered another since; it is stuck, so set the driver's timeouts.",
                                "With these the driver gives a login up, and Hikari tries again. The socketTimeout must be above your longest statement. A restart ends it now."));
    }

    static Optional<Finding> slow(PoolFacts c) {
        Pressure pressure = c.pool().pressure();
        Gauges gauges = c.pool().gauges();
        boolean growing = pressure.secondsSinceNewConnection()
                <= Math.max(pressure.longestWait(), Pressure.SPAN_SECONDS * pressure.belowSizeShare());
        boolean lagging =
                pressure.unfilledSeconds() >= SLOW_LOGIN_SECONDS || c.size() - gauges.total() >= OPENED_IN_A_SECOND;
        if (!isOpening(c) || pressure.belowSizeShare() < MOSTLY || !growing || !lagging) {
            return Optional.empty();
        }
        FindingBuilder finding = finding(c, "slow");
        boolean shrinks = gauges.minimum() < gauges.maximum();
        if (shrinks) {
            finding.poolSetting(HikariSettings.MINIMUM_IDLE, gauges.maximum());
        }
        return Optional.of(finding.say(
                has(c) + " because it opens them one at a time, more slowly than they are needed; "
                        + (shrinks ? "keep them open with minimum-idle." : "find out why a login takes so long."),
                (shrinks
                                ? "Open the connections before the traffic needs them. "
                                : "If they are being closed early, raise max-lifetime. ")
                        + "A slow login comes from DNS, TLS, the server's authentication or connection-init-sql."));
    }

    private static String has(PoolFacts c) {
        return "Pool '" + c.name() + "' has only " + c.pool().gauges().total() + " of its " + c.size() + " connections";
    }

    private static FindingBuilder finding(PoolFacts c, String kind) {
        return c.finding(FindingKind.SLOW_CONNECT, c.severityByRisk())
                .server(c.address().server())
                .accountsFor(c.size() - c.pool().gauges().total())
                .evidence("kind", kind)
                .evidence("total", c.pool().gauges().total())
                .evidence("secondsWithoutANewConnection", c.pool().pressure().unfilledSeconds());
    }
}
