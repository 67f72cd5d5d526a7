package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.support.Ranking;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Sums {@link Usage}, with the statements, activities and units of work that were sampled along the way. Not thread-safe. */
final class UsageSum {

    /** Only the largest of each is ever shown, so the smallest gives way. */
    private static final int MAX_DISTINCT = 16;

    double borrows;
    double statements;
    double held;
    double database;
    double inTransaction;
    double nested;
    double abandoned;
    double onPurpose;
    long refused;

    private Map<String, Double> sql = Map.of();
    private Map<Activity, Double> activities = Map.of();
    private Map<String, Double> work = Map.of();
    private Map<Borrow, Double> borrowers = Map.of();
    private Map<Place, Double> statementPlaces = Map.of();
    private double longest;

    /** Adds a part of one hold, which stands for {@code weight} such. Times are in nanoseconds. */
    void add(
            double weight, int newBorrows, int newStatements, long heldNanos, long driverNanos, long transactionNanos) {
        borrows += weight * newBorrows;
        statements += weight * newStatements;
        held += weight * Nanos.toSeconds(heldNanos);
        database += weight * Nanos.toSeconds(driverNanos);
        inTransaction += weight * Nanos.toSeconds(transactionNanos);
    }

    /** Adds holds of which only the number and the length are known, split as the others are. */
    void addAlike(double moreBorrows, double seconds) {
        double growth = held > 0 ? 1 + seconds / held : 1;
        statements *= growth;
        database *= growth;
        inTransaction *= growth;
        borrows += moreBorrows;
        held += seconds;
    }

    void sawHold(String unit, Borrow borrow, double seconds, double ageSeconds) {
        work = with(work, unit, seconds);
        borrowers = with(borrowers, borrow, seconds);
        longest = Math.max(longest, ageSeconds);
    }

    void sawStatementAt(Place place, double seconds) {
        statementPlaces = with(statementPlaces, place, seconds);
    }

    void sawStatement(String masked, double seconds) {
        sql = with(sql, masked, seconds);
    }

    void sawActivity(Activity activity, double seconds) {
        activities = with(activities, activity, seconds);
    }

    private static <K> Map<K, Double> with(Map<K, Double> seen, K key, double seconds) {
        Map<K, Double> map = seen.isEmpty() ? new HashMap<>() : seen;
        map.merge(key, seconds, Double::sum);
        if (map.size() > MAX_DISTINCT) {
            map.entrySet().remove(Collections.min(map.entrySet(), Map.Entry.comparingByValue()));
        }
        return map;
    }

    void add(UsageSum other) {
        borrows += other.borrows;
        statements += other.statements;
        held += other.held;
        database += other.database;
        inTransaction += other.inTransaction;
        nested += other.nested;
        abandoned += other.abandoned;
        onPurpose += other.onPurpose;
        refused += other.refused;
        other.sql.forEach(this::sawStatement);
        other.activities.forEach(this::sawActivity);
        other.statementPlaces.forEach(this::sawStatementAt);
        other.work.forEach((unit, seconds) -> work = with(work, unit, seconds));
        other.borrowers.forEach((borrow, seconds) -> borrowers = with(borrowers, borrow, seconds));
        longest = Math.max(longest, other.longest);
    }

    /** Sampled parts can overshoot their whole by chance, so each is held to it. */
    Usage usage(double scale) {
        double driver = within(database, held);
        double outside = Math.max(0, held - driver);
        double kept = within(onPurpose, held);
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
        return new SiteUsage(
                site,
                Ranking.largest(work),
                usage(scale),
                Objects.requireNonNullElse(Ranking.largest(borrowers), Borrow.UNKNOWN),
                longest,
                Map.copyOf(sql),
                Map.copyOf(statementPlaces),
                Map.copyOf(activities));
    }

    private static double within(double part, double whole) {
        return Math.max(0, Math.min(part, whole));
    }
}
