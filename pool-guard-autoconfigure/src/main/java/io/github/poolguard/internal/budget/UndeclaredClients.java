package io.github.poolguard.internal.budget;

import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Steadies the count of undeclared sessions under each limit from reading to reading, so that no status flaps. Not thread-safe. */
public final class UndeclaredClients {

    /** Somebody's psql, a backup or a health check. */
    private static final int FEW = 2;

    /** A difference of a few counts once it has stood for this long. */
    private static final long LASTING = Nanos.seconds(120);

    private record Sighting(long at, long sessions) {}

    private Map<Object, Count> counts = new HashMap<>();
    private Map<Object, Count> earlier = new HashMap<>();

    /** Begins a round over all limits. Those that were not asked for in the last one are forgotten. */
    void nextRound() {
        earlier = counts;
        counts = new HashMap<>();
    }

    /** Takes in what one reading showed, which may be told again, and gives the number to go by. */
    long steadied(Object limit, long readAt, long sessions) {
        return counts.computeIfAbsent(limit, key -> earlier.getOrDefault(key, new Count()))
                .after(new Sighting(readAt, sessions));
    }

    private static final class Count {

        /** Those of the lasting span, and one before it. */
        private final List<Sighting> sightings = new ArrayList<>();

        private long before;
        private long level;

        long after(Sighting now) {
            // A reading is judged anew when more is known of this application's own pools.
            if (!sightings.isEmpty() && sightings.getLast().at == now.at) {
                sightings.removeLast();
            } else {
                before = level;
            }
            long recent = Math.max(now.sessions, sightings.isEmpty() ? 0 : sightings.getLast().sessions);
            sightings.add(now);
            while (sightings.size() > 1 && now.at - sightings.get(1).at >= LASTING) {
                sightings.removeFirst();
            }
            // A crowd counts at once, and is gone when two readings in a row say so.
            level = now.sessions > before + FEW ? now.sessions : recent < before - FEW ? recent : before;
            if (now.at - sightings.get(0).at >= LASTING) {
                LongSummaryStatistics span =
                        sightings.stream().mapToLong(Sighting::sessions).summaryStatistics();
                level = Math.clamp(level, span.getMin(), span.getMax());
            }
            return level;
        }
    }
}
