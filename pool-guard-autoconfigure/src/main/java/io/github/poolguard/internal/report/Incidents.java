package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.support.Nanos;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The latest spells of high risk, each with its timeline. For the sampler's thread only. */
final class Incidents {

    /** Each keeps its findings, and is part of every report. */
    private static final int KEPT = 20;

    /** A shorter lull is part of the same incident, as between two runs of a slow statement. */
    private static final long LULL = Nanos.seconds(10);

    /** So is a longer one, up to this, while the pool has no slack. */
    private static final long STRAINED_LULL = Nanos.seconds(60);

    /** Its length is measured on the steady clock, as the wall clock can be set back. */
    private static final class Open {
        private final long number;
        private final Instant started;
        private final long startedAt;
        private final long timeoutsBefore;
        private final Timeline timeline;
        private boolean strained;
        private Risk peakRisk = Risk.HIGH;
        private int peakWaiting;
        private long timeouts;
        private long lastHighAt;

        Open(long number, Instant started, long startedAt, long timeoutsBefore, Moment first) {
            this.number = number;
            this.started = started;
            this.startedAt = startedAt;
            this.timeoutsBefore = timeoutsBefore;
            this.timeline = new Timeline(started, first);
        }

        void add(Moment moment, long now) {
            timeline.add(moment, timeAt(now), moment.timeouts() - timeoutsBefore - timeouts);
            peakRisk = moment.risk().atLeast(peakRisk) ? moment.risk() : peakRisk;
            peakWaiting = Math.max(peakWaiting, moment.waiting());
            timeouts = moment.timeouts() - timeoutsBefore;
            lastHighAt = now;
        }

        private Instant timeAt(long at) {
            return started.plusMillis((at - startedAt) / 1_000_000);
        }

        Incident incident(boolean over) {
            Moment diagnosed = timeline.diagnosis();
            Finding cause = diagnosed.cause();
            return new Incident(
                    number,
                    diagnosed.pool(),
                    started.toString(),
                    over ? timeAt(lastHighAt).toString() : null,
                    peakRisk,
                    peakWaiting,
                    timeouts,
                    cause == null ? null : cause.id(),
                    diagnosed.lead().culprit(),
                    diagnosed.lead().summary(),
                    diagnosed.findings().stream()
                            .filter(finding -> finding.severity() != Severity.INFO)
                            .toList(),
                    timeline.phases());
        }
    }

    private final Map<String, Open> open = new HashMap<>();
    private final Map<String, Long> timeoutsWhenCalm = new HashMap<>();
    private final Deque<Incident> ended = new ArrayDeque<>();
    private long count;

    /**
     * Takes in a report's pools, and returns all incidents, newest first.
     *
     * @param blind the pools whose risk is unknown because of a fault, which is no recovery
     */
    List<Incident> update(List<Moment> pools, Set<String> blind, Instant time, long now) {
        Set<String> present = new HashSet<>(blind);
        for (Moment moment : pools) {
            present.add(moment.pool());
            if (moment.risk().atLeast(Risk.HIGH)) {
                open.computeIfAbsent(
                                moment.pool(),
                                pool -> new Open(++count, time, now, timeoutsWhenCalm.getOrDefault(pool, 0L), moment))
                        .add(moment, now);
            } else {
                timeoutsWhenCalm.put(moment.pool(), moment.timeouts());
            }
            Optional.ofNullable(open.get(moment.pool())).ifPresent(incident -> incident.strained = moment.strained());
        }
        timeoutsWhenCalm.keySet().retainAll(present);
        open.entrySet().removeIf(each -> {
            boolean strained = each.getValue().strained && present.contains(each.getKey());
            boolean over = now - each.getValue().lastHighAt >= (strained ? STRAINED_LULL : LULL)
                    && !blind.contains(each.getKey());
            if (over) {
                ended.addFirst(each.getValue().incident(true));
            }
            return over;
        });
        while (ended.size() > KEPT) {
            ended.removeLast();
        }
        return Stream.concat(open.values().stream().map(each -> each.incident(false)), ended.stream())
                .sorted(Comparator.comparingLong(Incident::number).reversed())
                .toList();
    }
}
