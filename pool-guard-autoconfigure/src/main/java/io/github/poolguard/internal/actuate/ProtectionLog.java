package io.github.poolguard.internal.actuate;

import io.github.poolguard.Protection;
import io.github.poolguard.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells in the log whom protection limits, and what it has refused and reclaimed. Not thread-safe. */
final class ProtectionLog {
    /** Running totals are told no more often than this. */
    private static final Duration BETWEEN_TOTALS = Duration.ofMinutes(1);

    private final LogLimit log;
    private final String pool;
    private Set<String> limited = Set.of();
    private Map<String, Long> toldRefusals = Map.of();
    private List<Protection.Reclaimed> toldReclaimed = List.of();
    private Instant refusalsToldAt = Instant.EPOCH;
    private Instant reclaimedToldAt = Instant.EPOCH;

    ProtectionLog(LogLimit log, String pool) {
        this.log = log;
        this.pool = pool;
    }

    /** Logs whatever is new. */
    void follow(Protection protection, int poolSize, Instant now) {
        Set<String> before = limited;
        limited = protection.limited().stream().map(Protection.Limit::work).collect(Collectors.toSet());
        for (Protection.Limit limit : protection.limited()) {
            if (!before.contains(limit.work())) {
                write(
                        "limited",
                        true,
                        limit.work(),
                        "limits " + limit.work() + " to " + limit.connections() + " of " + poolSize
                                + " connections, because its holds are slow.");
            }
        }
        before.stream()
                .filter(work -> !limited.contains(work))
                .forEach(work -> write("lifted", false, work, "no longer holds back " + work + "."));
        if (!protection.refusedByWork().equals(toldRefusals)
                && (isDue(refusalsToldAt, now) || !limited.containsAll(before))) {
            tellRefusals(protection);
            refusalsToldAt = now;
        }
        boolean newPlace = protection.reclaimed().size() > toldReclaimed.size();
        if (!protection.reclaimed().equals(toldReclaimed) && (newPlace || isDue(reclaimedToldAt, now))) {
            protection.reclaimed().stream()
                    .filter(leak -> !toldReclaimed.contains(leak))
                    .forEach(this::tellReclaimed);
            toldReclaimed = protection.reclaimed();
            reclaimedToldAt = now;
        }
    }

    private static boolean isDue(Instant toldAt, Instant now) {
        return Duration.between(toldAt, now).abs().compareTo(BETWEEN_TOTALS) >= 0;
    }

    private void tellRefusals(Protection protection) {
        String counts = protection.refusedByWork().entrySet().stream()
                .filter(unit -> !unit.getValue().equals(toldRefusals.get(unit.getKey())))
                .map(unit -> unit.getValue() + " of " + unit.getKey())
                .collect(Collectors.joining(", "));
        toldRefusals = protection.refusedByWork();
        write("refused", true, null, "has refused these borrows since start-up: " + counts + ".");
    }

    private void tellReclaimed(Protection.Reclaimed leak) {
        log.standing(entry(
                        "reclaimed",
                        true,
                        leak.work(),
                        "has evicted " + Words.count(leak.connections(), "leaked connection")
                                + " since start-up, borrowed "
                                + (leak.culprit() == null ? "" : "at " + leak.culprit() + " ") + "in " + leak.work()
                                + ".")
                .with("culprit", leak.culprit()));
    }

    private void write(String event, boolean warning, @Nullable String work, String rest) {
        log.standing(entry(event, warning, work, rest));
    }

    private LogEntry entry(String event, boolean warning, @Nullable String work, String rest) {
        return LogEntry.of(event, warning, "Protection of pool '" + pool + "' " + rest)
                .with("pool", pool)
                .with("work", work);
    }
}
