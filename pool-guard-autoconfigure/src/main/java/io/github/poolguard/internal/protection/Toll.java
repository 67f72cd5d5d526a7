package io.github.poolguard.internal.protection;

import io.github.poolguard.Protection;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.work.WorkNames;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What protection has refused and reclaimed in one pool since start-up. For the sampler's thread only. */
final class Toll {
    /** Each is a series in the meters. The first keep their places, so that no count ever falls. */
    private static final int MOST_LISTED = 20;

    private record Leak(@Nullable String culprit, String work) {}

    private final Map<String, Long> refused = new LinkedHashMap<>();
    private final Map<Leak, Long> reclaimed = new LinkedHashMap<>();

    void addRefusals(Period latest) {
        latest.work().stream()
                .filter(unit -> unit.refused() > 0)
                .forEach(unit -> add(refused, unit.name(), WorkNames.OTHERS, unit.refused()));
    }

    void addReclaimed(OpenHold leak) {
        add(reclaimed, new Leak(leak.site().culprit(), leak.work()), new Leak(null, WorkNames.OTHERS), 1);
    }

    private static <K> void add(Map<K, Long> counts, K key, K rest, long more) {
        counts.merge(counts.size() < MOST_LISTED || counts.containsKey(key) ? key : rest, more, Long::sum);
    }

    Protection report(boolean active, int reserved, List<Protection.Limit> limited) {
        return new Protection(
                active,
                reserved,
                limited,
                refused.values().stream().mapToLong(Long::longValue).sum(),
                Collections.unmodifiableMap(new LinkedHashMap<>(refused)),
                reclaimed.entrySet().stream()
                        .map(leak ->
                                new Protection.Reclaimed(leak.getKey().culprit, leak.getKey().work, leak.getValue()))
                        .toList());
    }
}
