package io.github.poolguard.tracking;

import java.util.HashMap;
import java.util.Map;

/** Sums {@link Usage}, with the statements and activities that were sampled along the way. Not thread-safe. */
final class Tally {

    private static final int MAX_DISTINCT = 16;

    double borrows;
    double statements;
    double held;
    double database;
    double inTransaction;
    double nested;
    double abandoned;
    double parked;

    private Map<String, Double> sql = Map.of();
    private Map<Activity, Double> activities = Map.of();

    void sawStatement(String masked, double seconds) {
        sql = with(sql, masked, seconds);
    }

    void sawActivity(Activity activity, double seconds) {
        activities = with(activities, activity, seconds);
    }

    private static <K> Map<K, Double> with(Map<K, Double> seen, K key, double seconds) {
        Map<K, Double> map = seen.isEmpty() ? new HashMap<>() : seen;
        if (map.size() < MAX_DISTINCT || map.containsKey(key)) {
            map.merge(key, seconds, Double::sum);
        }
        return map;
    }

    void add(Tally other) {
        borrows += other.borrows;
        statements += other.statements;
        held += other.held;
        database += other.database;
        inTransaction += other.inTransaction;
        nested += other.nested;
        abandoned += other.abandoned;
        parked += other.parked;
        other.sql.forEach(this::sawStatement);
        other.activities.forEach(this::sawActivity);
    }

    /** Sampled parts can overshoot their whole by chance, so each is held to it. */
    Usage usage(double scale) {
        double driver = within(database, held);
        double outside = Math.max(0, held - driver);
        double kept = within(parked, held);
        return new Usage(
                borrows * scale,
                statements * scale,
                held * scale,
                driver * scale,
                within(inTransaction, outside) * scale,
                within(nested, outside) * scale,
                within(abandoned, held - kept) * scale,
                kept * scale);
    }

    SiteUsage of(Site site, double scale) {
        return new SiteUsage(site, usage(scale), Map.copyOf(sql), Map.copyOf(activities));
    }

    private static double within(double part, double whole) {
        return Math.max(0, Math.min(part, whole));
    }
}
