package io.github.poolguard.internal.actuate;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the log from a flood. What it holds back is logged later, a line each. Not thread-safe. */
final class LogLimit {

    /** Enough to tell an incident at once. */
    private static final int BURST = 20;

    /** After that, twenty in five minutes. */
    private static final Duration PER_ENTRY = Duration.ofSeconds(15);

    /** Standing warnings leave so many entries for incidents. */
    private static final int KEPT_FOR_INCIDENTS = 8;

    private static final int LINES_PER_ENTRY = 30;

    /** Of each kind. The oldest are only counted. */
    private static final int MOST_HELD = 1000;

    private final Deque<LogEntry> incidents = new ArrayDeque<>();
    private final Deque<LogEntry> warnings = new ArrayDeque<>();
    private double allowance = BURST;
    private @Nullable Instant renewed;
    private boolean warnedOfDelay;
    private int dropped;

    /** Lets time pass, and logs what has been waiting if there is room again. */
    void advanceTo(Instant now) {
        // The wall clock may have been set back.
        double passed =
                renewed == null ? 0 : Math.max(0, Duration.between(renewed, now).toMillis());
        allowance = Math.min(BURST, allowance + passed / PER_ENTRY.toMillis());
        renewed = now;
        if (allowance >= 1 && isHolding()) {
            allowance--;
            flush();
        }
    }

    void ofIncident(LogEntry entry) {
        if (!offer(entry, incidents, 1) && !warnedOfDelay) {
            warnedOfDelay = true;
            LogEntry.of("held-back", true, "Pool Guard has more to say than it logs at once; the rest follows.")
                    .write();
        }
    }

    void standing(LogEntry entry) {
        offer(entry, warnings, KEPT_FOR_INCIDENTS + 1);
    }

    /** For what would be of no use later. Returns whether it was logged. */
    boolean ifThereIsRoom(LogEntry entry) {
        boolean room = allowance >= KEPT_FOR_INCIDENTS + 1 && incidents.isEmpty();
        if (room) {
            ofIncident(entry);
        }
        return room;
    }

    /** Returns whether it was logged at once. */
    private boolean offer(LogEntry entry, Deque<LogEntry> held, int needed) {
        if (held.isEmpty() && allowance >= needed) {
            allowance--;
            entry.write();
            return true;
        }
        held.addLast(entry);
        if (held.size() > MOST_HELD) {
            held.removeFirst();
            dropped++;
        }
        return false;
    }

    boolean isHolding() {
        return !incidents.isEmpty() || !warnings.isEmpty();
    }

    /** Logs one entry with what has been held back, whatever the allowance. */
    void flush() {
        List<LogEntry> due = Stream.generate(() -> incidents.isEmpty() ? warnings.pollFirst() : incidents.pollFirst())
                .limit(LINES_PER_ENTRY)
                .takeWhile(Objects::nonNull)
                .toList();
        if (due.size() == 1) {
            due.get(0).write();
        } else if (!due.isEmpty()) {
            int left = incidents.size() + warnings.size();
            LogEntry all = LogEntry.of(
                    "held-back",
                    true,
                    "Pool Guard held these back to keep the log short"
                            + (left == 0 ? "" : ", and has " + left + " more")
                            + (dropped == 0 ? "" : "; " + dropped + " older ones are lost") + ":");
            for (LogEntry entry : due) {
                all = all.and(entry.headline());
            }
            dropped = 0;
            all.write();
        }
    }
}
