package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.sizing.Sizer;
import io.github.poolguard.internal.snapshot.JvmLoad;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.support.Words;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one pool, for the rules to examine.
 *
 * @param propertyPrefix the properties that the pool is bound from, if any
 * @param settings Hikari's live settings
 * @param driverTimeouts the driver's properties to advise against hangs
 * @param sizer gives the size to recommend for a kind of trouble
 */
public record PoolFacts(
        String name,
        Address address,
        PoolSnapshot pool,
        Assessment assessment,
        ServerView server,
        JvmLoad jvm,
        Application application,
        @Nullable String propertyPrefix,
        Map<String, Long> settings,
        Map<String, String> driverTimeouts,
        Sizer sizer) {

    /** Less than this part of the held time is no cause. */
    private static final double SIGNIFICANT = 0.2;

    /** A habit that takes less of a calm pool than this is not worth anybody's time. */
    private static final double WORTH_TELLING = 0.1;

    public Period recent() {
        return pool.recent();
    }

    public int size() {
        return pool.gauges().maximum();
    }

    public boolean isShort() {
        return assessment.load().atLeast(LoadLevel.SHORT);
    }

    public boolean isQueueing() {
        return assessment.load() == LoadLevel.QUEUEING;
    }

    public double connections(double connectionSeconds) {
        return recent().perSecond(connectionSeconds);
    }

    /** Whether this many connections are a large part of those in use. */
    public boolean significant(double connections) {
        Usage usage = recent().usage();
        return connections > 0 && connections >= SIGNIFICANT * connections(usage.held() - usage.onPurpose());
    }

    public boolean worthTelling(double connections) {
        return significant(connections) && (isShort() || connections >= WORTH_TELLING * size());
    }

    /** For a habit, which is harmless while the pool copes. */
    public Severity severityByLoad() {
        if (isQueueing()) {
            return Severity.CRITICAL;
        }
        return isShort() ? Severity.WARNING : Severity.INFO;
    }

    /** For a fault, which never is. */
    public Severity severityByRisk() {
        return assessment.risk().atLeast(Risk.HIGH) ? Severity.CRITICAL : Severity.WARNING;
    }

    public FindingBuilder finding(FindingKind kind, Severity severity) {
        return new FindingBuilder(kind, severity).pool(name, propertyPrefix);
    }

    /** The start of a sentence. */
    public String partOfPool(double connections) {
        return Words.number(connections) + " of " + size() + " connections in pool '" + name + "'";
    }
}
