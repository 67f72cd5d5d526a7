package io.github.poolguard.internal.gate;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Tells which of the connections that a test's work still holds have been left behind. */
final class Leaks {

    private static final long PAUSE_NANOS = 2_000_000;

    private Leaks() {}

    /** Waits at most this long for work that is still under way, or that may have been handed a connection. */
    static List<Held> find(TestRun run, Duration grace) {
        long deadline = System.nanoTime() + grace.toNanos();
        Map<Held, Long> marks = new HashMap<>();
        open(run).forEach(held -> marks.put(held, held.hold.driverMark()));
        while ((run.unfinished.get() > 0 || open(run).anyMatch(held -> !held.ownerHasEnded() || held.mayBeHandedOver()))
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return open(run)
                .filter(held -> held.ownerHasEnded() && held.isOpen() && !held.hold.inDriver())
                .filter(held -> !held.mayBeHandedOver()
                        || marks.getOrDefault(held, held.hold.driverMark()) == held.hold.driverMark())
                .toList();
    }

    private static Stream<Held> open(TestRun run) {
        return Held.all().filter(held -> run.equals(held.test) && held.isOpen() && !held.isExempt());
    }
}
