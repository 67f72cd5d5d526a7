package io.github.poolguard.internal.report;

import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.RiskChangedEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes of risk that listeners have yet to hear of. However far they fall behind, each pool's latest risk arrives. */
final class RiskEvents {

    /** Each event keeps a whole report, so beyond this many there is one for each pool. */
    private static final int MAX_SEPARATE = 1000;

    private final Map<String, Risk> announced = new HashMap<>();
    private final Deque<RiskChangedEvent> separate = new ArrayDeque<>();
    private final Map<String, RiskChangedEvent> merged = new LinkedHashMap<>();

    /** Takes in a report, and returns whether any event is waiting. */
    synchronized boolean add(Report report) {
        announced.keySet().retainAll(report.pools().keySet());
        merged.keySet().retainAll(report.pools().keySet());
        report.pools().forEach((name, pool) -> {
            Risk was = announced.getOrDefault(name, Risk.UNKNOWN);
            if (was != pool.risk()) {
                add(new RiskChangedEvent(name, was, pool.risk(), report));
                announced.put(name, pool.risk());
            }
        });
        return !separate.isEmpty() || !merged.isEmpty();
    }

    private void add(RiskChangedEvent event) {
        if (merged.isEmpty() && separate.size() < MAX_SEPARATE) {
            separate.addLast(event);
        } else {
            merged.merge(
                    event.pool(),
                    event,
                    (older, newer) -> older.previous() == newer.current()
                            ? null
                            : new RiskChangedEvent(newer.pool(), older.previous(), newer.current(), newer.report()));
        }
    }

    synchronized @Nullable RiskChangedEvent next() {
        return !separate.isEmpty() || merged.isEmpty()
                ? separate.pollFirst()
                : merged.remove(merged.keySet().iterator().next());
    }
}
