package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.Nanos;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/** Finds the servers that a driver spreads a pool over, by connecting as the pool does until each has answered. Not thread-safe. */
final class HostSurvey {

    /** A host that the driver picks at random is then missed about once in a thousand surveys. */
    private static final int TRIES_PER_HOST = 6;

    /** No further login is begun after this long. */
    private static final long LONGEST = Nanos.seconds(3);

    interface Reader {
        ServerReading read() throws ExecutionException, TimeoutException, InterruptedException;
    }

    private final int hosts;
    private final LongSupplier clock;

    /** What the last survey that used all its tries found: a host may be down, or be a second name. */
    private Set<String> known = Set.of();

    HostSurvey(int hosts, LongSupplier clock) {
        this.hosts = hosts;
        this.clock = clock;
    }

    /** One reading of each server, in a steady order. */
    List<ServerReading> run(Reader reader) throws ExecutionException, TimeoutException, InterruptedException {
        if (hosts == 1) {
            return List.of(reader.read());
        }
        long start = clock.getAsLong();
        Map<String, ServerReading> found = new TreeMap<>();
        int triesLeft = TRIES_PER_HOST * hosts;
        do {
            ServerReading reading = reader.read();
            found.put(reading.identity(), reading);
            if (--triesLeft == 0) {
                known = Set.copyOf(found.keySet());
            }
        } while (found.size() < hosts && !found.keySet().equals(known) && clock.getAsLong() - start < LONGEST);
        known = found.keySet().equals(known) ? known : Set.of();
        return List.copyOf(found.values());
    }
}
