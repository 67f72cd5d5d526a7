package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One site's estimated part of a period. Each map has the sampled seconds of what was seen.
 *
 * @param work the unit of work with most of its held time
 * @param borrow the one with most of it, as several callers may lead to one site
 * @param longestSeconds its longest hold, which may be open still or have begun before the period
 * @param statements the masked statements seen running
 * @param statementPlaces where they were sent from
 * @param activities what its holders were seen doing outside the driver
 */
public record SiteUsage(
        Site site,
        @Nullable String work,
        Usage usage,
        Borrow borrow,
        double longestSeconds,
        Map<String, Double> statements,
        Map<Place, Double> statementPlaces,
        Map<Activity, Double> activities) {

    /** For a sentence: the line given, or else the nearest that is known. */
    public String describe(Place place) {
        return site.describe(place, work);
    }

    public @Nullable String topStatement() {
        return Ranking.largest(statements);
    }

    /** Where its time in the database goes. */
    public Place statementPlace() {
        return Objects.requireNonNullElse(Ranking.largest(statementPlaces), borrow.place());
    }

    /** Where its time outside the database goes. */
    public Place activityPlace() {
        return borrow.placeOf(topActivity());
    }

    /** The commonest line of the commonest kind, since one kind may be spread over many lines. */
    public @Nullable Activity topActivity() {
        Map<Activity.Kind, Double> kinds = new EnumMap<>(Activity.Kind.class);
        activities.forEach((activity, seconds) -> kinds.merge(activity.kind(), seconds, Double::sum));
        Activity.Kind top = Ranking.largest(kinds);
        Map<Activity, Double> ofThatKind = new HashMap<>(activities);
        ofThatKind.keySet().removeIf(activity -> activity.kind() != top);
        return Ranking.largest(ofThatKind);
    }

    /** The part of its time outside the driver that was seen to go on these kinds; 0 if none was seen. */
    public double shareDoing(Predicate<Activity.Kind> kinds) {
        double all =
                activities.values().stream().mapToDouble(Double::doubleValue).sum();
        return activities.entrySet().stream()
                .filter(each -> kinds.test(each.getKey().kind()))
                .mapToDouble(each -> each.getValue() / all)
                .sum();
    }
}
