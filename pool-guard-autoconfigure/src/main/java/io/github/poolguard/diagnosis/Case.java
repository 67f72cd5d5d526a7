package io.github.poolguard.diagnosis;

import io.github.poolguard.Severity;
import io.github.poolguard.tracking.Address;
import io.github.poolguard.tracking.Period;
import io.github.poolguard.tracking.PoolSnapshot;
import io.github.poolguard.tracking.Usage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one pool, for the rules to examine.
 *
 * @param propertyPrefix the properties that the pool is bound from, if any
 * @param settings Hikari's live settings
 * @param largestThatFits the largest size that every known budget allows
 */
public record Case(
        String name,
        Address address,
        PoolSnapshot pool,
        Assessment assessment,
        ServerSight server,
        Application application,
        @Nullable String propertyPrefix,
        Map<String, Long> settings,
        @Nullable Integer largestThatFits,
        double targetUtilization) {

    /** Less than this part of the held time is no cause. */
    private static final double SIGNIFICANT = 0.2;

    Period recent() {
        return pool.recent();
    }

    int size() {
        return pool.gauges().maximum();
    }

    double connections(double connectionSeconds) {
        return recent().perSecond(connectionSeconds);
    }

    /** Whether this many connections are a large part of those in use. */
    boolean significant(double connections) {
        Usage usage = recent().usage();
        return connections > 0 && connections >= SIGNIFICANT * connections(usage.held() - usage.parked());
    }

    /** Whether a habit that keeps this many connections is worth a finding: it is a cause, or takes a tenth of a calm pool. */
    boolean worthTelling(double connections) {
        return significant(connections) && (assessment.pressed() || connections >= 0.1 * size());
    }

    Severity severity() {
        if (assessment.queueing()) {
            return Severity.CRITICAL;
        }
        return assessment.pressed() ? Severity.WARNING : Severity.INFO;
    }

    Draft finding(String id, Severity severity) {
        return new Draft(id, severity).pool(name, propertyPrefix);
    }

    /** The start of a sentence about a share of the pool. */
    String share(double connections) {
        return Words.number(connections) + " of " + size() + " connections in pool '" + name + "'";
    }
}
