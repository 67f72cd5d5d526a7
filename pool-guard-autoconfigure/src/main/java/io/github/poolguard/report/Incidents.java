package io.github.poolguard.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest spells of high risk, each with its diagnosis at the peak. For the sampler's thread only. */
final class Incidents {

    private static final int KEPT = 20;

    /** A shorter lull is part of the same incident. */
    private static final Duration LULL = Duration.ofSeconds(3);

    /** Times are on the steady clock, as the wall clock can be set back. */
    private record Open(Incident incident, long timeoutsBefore, long startedAt, long lastHighAt) {}

    private final Map<String, Open> open = new HashMap<>();
    private final Map<String, Long> timeoutsWhenCalm = new HashMap<>();
    private final Deque<Incident> ended = new ArrayDeque<>();
    private long count;

    /**
     * Takes in the pools' states, and returns all incidents, newest first.
     *
     * @param blind the pools whose risk is unknown because of a fault, which is no recovery
     */
    List<Incident> update(Map<String, PoolState> pools, Set<String> blind, Instant time, long now) {
        timeoutsWhenCalm.keySet().removeIf(name -> !pools.containsKey(name) && !blind.contains(name));
        pools.forEach((name, state) -> {
            long timeouts = Objects.requireNonNullElse(state.report().timeouts(), 0L);
            if (state.report().risk().atLeast(Risk.HIGH)) {
                open.compute(name, (key, known) -> continued(known, state, timeouts, time, now));
            } else {
                timeoutsWhenCalm.put(name, timeouts);
            }
        });
        open.values().removeIf(each -> {
            boolean over = now - each.lastHighAt() >= LULL.toNanos()
                    && !blind.contains(each.incident().pool());
            if (over) {
                Incident was = each.incident();
                ended.addFirst(new Incident(
                        was.number(),
                        was.pool(),
                        was.started(),
                        Instant.parse(was.started())
                                .plusMillis((each.lastHighAt() - each.startedAt()) / 1_000_000)
                                .toString(),
                        was.peakRisk(),
                        was.peakWaiting(),
                        was.timeouts(),
                        was.cause(),
                        was.culprit(),
                        was.summary(),
                        was.findings()));
            }
            return over;
        });
        while (ended.size() > KEPT) {
            ended.removeLast();
        }
        return Stream.concat(open.values().stream().map(Open::incident), ended.stream())
                .sorted(Comparator.comparingLong(Incident::number).reversed())
                .toList();
    }

    private Open continued(@Nullable Open known, PoolState state, long timeouts, Instant time, long now) {
        String pool = state.facts().name();
        Risk risk = state.report().risk();
        int waiting =
                Math.max(state.report().waiting(), state.facts().pool().latest().peakWaiting());
        Finding cause = state.cause();
        Finding lead = cause != null ? cause : state.findings().get(0);
        Incident was = known == null ? null : known.incident();
        long before = known == null ? timeoutsWhenCalm.getOrDefault(pool, 0L) : known.timeoutsBefore();
        long startedAt = known == null ? now : known.startedAt();
        // A diagnosis gives way to one at a higher peak, but never to one that knows less.
        if (was != null
                && ((cause == null && was.cause() != null)
                        || (lead.culprit() == null && lead.id().equals(was.cause()) && was.culprit() != null)
                        || (waiting < was.peakWaiting()
                                && was.cause() != null
                                && (was.culprit() != null || lead.culprit() == null)))) {
            return new Open(
                    new Incident(
                            was.number(),
                            pool,
                            was.started(),
                            null,
                            worse(risk, was.peakRisk()),
                            Math.max(waiting, was.peakWaiting()),
                            timeouts - before,
                            was.cause(),
                            was.culprit(),
                            was.summary(),
                            was.findings()),
                    before,
                    startedAt,
                    now);
        }
        return new Open(
                new Incident(
                        was == null ? ++count : was.number(),
                        pool,
                        was == null ? time.toString() : was.started(),
                        null,
                        was == null ? risk : worse(risk, was.peakRisk()),
                        was == null ? waiting : Math.max(waiting, was.peakWaiting()),
                        timeouts - before,
                        cause == null ? null : cause.id(),
                        lead.culprit(),
                        lead.summary(),
                        state.findings().stream()
                                .filter(finding -> finding.severity() != Severity.INFO)
                                .toList()),
                before,
                startedAt,
                now);
    }

    private static Risk worse(Risk a, Risk b) {
        return a.atLeast(b) ? a : b;
    }
}
