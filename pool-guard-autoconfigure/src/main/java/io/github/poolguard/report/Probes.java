package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.tracking.Address;
import io.github.poolguard.tracking.PoolRegistry;
import io.github.poolguard.tracking.PoolerConsole;
import io.github.poolguard.tracking.Refusal;
import io.github.poolguard.tracking.SideConnections;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the probes that are due, on a fixed number of threads and never two at once on one server. */
final class Probes {

    private static final int BATCH = 25;
    private static final long HEAD_START = 1_000_000_000L;

    private final @Nullable PoolerConsole console;
    private final LongSupplier clock;
    private final Map<Object, Probe> byKey = new HashMap<>();

    /** Addresses and identities; once one name of a server has been read, all its pools queue under its identity. */
    private final Set<String> busy = ConcurrentHashMap.newKeySet();

    private final Map<String, String> identities = new ConcurrentHashMap<>();

    // Servers that have failed get threads of their own, so that they cannot hold up the others.
    private final ThreadPoolExecutor healthy = Threads.pool("probe", 4, PoolRegistry.MAX_POOLS);
    private final ThreadPoolExecutor failing = Threads.pool("probe-retry", 2, PoolRegistry.MAX_POOLS);

    private long lastStartedAt = -HEAD_START;

    Probes(@Nullable PoolerConsole console, LongSupplier clock) {
        this.console = console;
        this.clock = clock;
    }

    Probe of(HikariDataSource pool, Address address) {
        return byKey.computeIfAbsent(SideConnections.key(pool), key -> new Probe(pool, address, console, clock));
    }

    /** Called once a second, with the probes that still have a pool. */
    void retain(Set<Probe> inUse) {
        byKey.values().retainAll(inUse);
        Set<String> replaced =
                inUse.stream().map(Probe::takeReplaced).filter(Objects::nonNull).collect(Collectors.toSet());
        inUse.forEach(probe -> probe.recheck(replaced));
        identities
                .keySet()
                .retainAll(inUse.stream().map(probe -> probe.address.server()).collect(Collectors.toSet()));
    }

    void dispatch(long now) {
        Map<String, List<Probe>> due = new LinkedHashMap<>();
        for (Probe probe : byKey.values()) {
            if (probe.isDue(now)) {
                due.computeIfAbsent(probe.address.server(), server -> new ArrayList<>())
                        .add(probe);
            }
        }
        due.forEach((server, probes) -> {
            String identity = identities.get(server);
            // A name that has never been read may be that of a server which is being read right now.
            boolean mayOverlap = identity == null
                    && !busy.isEmpty()
                    && now - lastStartedAt < HEAD_START
                    && probes.stream().noneMatch(Probe::pressed);
            List<String> locks = identity == null ? List.of(server) : List.of(server, identity);
            if (!mayOverlap && locks.stream().noneMatch(busy::contains)) {
                lastStartedAt = now;
                start(server, locks, probes);
            }
        });
    }

    private void start(String server, List<String> locks, List<Probe> due) {
        List<Probe> batch = due.stream()
                .sorted(Comparator.comparing((Probe probe) -> !probe.pressed())
                        .thenComparingLong(probe -> probe.sight().triedAt()))
                .limit(BATCH)
                .toList();
        busy.addAll(locks);
        batch.forEach(Probe::scheduled);
        (batch.get(0).failing() ? failing : healthy).execute(() -> {
            try {
                for (Probe probe : batch) {
                    probe.read();
                    ServerSight sight = probe.sight();
                    if (sight.reading() != null) {
                        identities.put(server, sight.reading().identity());
                    }
                    if (sight.refusal() == Refusal.SILENT
                            || Thread.currentThread().isInterrupted()) {
                        break;
                    }
                }
            } finally {
                locks.forEach(busy::remove);
            }
        });
    }

    void stop() {
        Threads.stop(healthy);
        Threads.stop(failing);
    }
}
