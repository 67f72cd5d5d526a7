package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.support.Jvm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Starts the probes that are due. Each server is read on threads of its own, so none waits for another. For the sampler's thread only. */
public final class Probes {

    /** A login costs CPU, so a hundred servers are not all begun in one tick. */
    private static final int STARTS_PER_TICK = 4;

    /** Servers that have been failing get at most half, so they cannot crowd out the others. */
    private static final int MOST_AT_ONCE = 64;

    private final @Nullable PoolerConsole console;
    private final Jvm jvm;
    private final ExecutorService threads;
    private final RejectedLogins logins = new RejectedLogins();
    private final Map<Object, Probe> byKey = new HashMap<>();
    private final Map<String, ProbedServer> byAddress = new LinkedHashMap<>();

    public Probes(@Nullable PoolerConsole console, Jvm jvm) {
        this.console = console;
        this.jvm = jvm;
        this.threads = jvm.sideBySide("probe");
    }

    public Probe of(HikariDataSource pool, Address address, boolean declaredDirect) {
        return byKey.computeIfAbsent(List.of(SideConnections.key(pool), declaredDirect), key -> {
            ProbedServer server = byAddress.computeIfAbsent(
                    address.destination(), _ -> new ProbedServer(address, threads, logins, jvm));
            Probe probe = new Probe(pool, address, declaredDirect, console, server);
            server.probes.add(probe);
            return probe;
        });
    }

    /** Called once a second, with the probes that still have a pool. */
    public void retain(Set<Probe> inUse) {
        if (byKey.values().retainAll(inUse)) {
            byAddress.values().forEach(server -> server.probes.retainAll(inUse));
        }
        byAddress.values().removeIf(server -> server.probes.isEmpty() && !server.busy());
        Set<String> replaced =
                inUse.stream().map(Probe::takeReplaced).filter(Objects::nonNull).collect(Collectors.toSet());
        inUse.forEach(probe -> probe.recheck(replaced));
    }

    public void dispatch(long now) {
        Map<ProbedServer, List<Probe>> due = new LinkedHashMap<>();
        Set<String> busy = new HashSet<>();
        for (ProbedServer server : byAddress.values()) {
            List<Probe> batch = server.due(now);
            if (server.busy()) {
                busy.add(server.name());
            } else if (!batch.isEmpty()) {
                due.put(server, batch);
            }
        }
        if (due.isEmpty()) {
            return;
        }
        List<ProbedServer> servers = new ArrayList<>(due.keySet());
        servers.sort(Comparator.comparing(
                server -> Objects.requireNonNull(due.get(server)).get(0), Probe.MOST_URGENT_FIRST));
        int started = 0;
        for (ProbedServer server : servers) {
            List<Probe> batch = Objects.requireNonNull(due.get(server));
            int most = batch.get(0).schedule.failing() ? MOST_AT_ONCE / 2 : MOST_AT_ONCE;
            if (started < STARTS_PER_TICK && busy.size() < most && busy.add(server.name())) {
                server.start(batch);
                started++;
            }
        }
    }

    /** By address, what went wrong where the latest reading failed through a fault of ours or of the driver. */
    public Map<String, Throwable> faults() {
        Map<String, Throwable> faults = new LinkedHashMap<>();
        byAddress
                .values()
                .forEach(server -> server.probes.stream()
                        .map(Probe::fault)
                        .filter(Objects::nonNull)
                        .forEach(fault -> faults.putIfAbsent(server.address, fault)));
        return faults;
    }

    /** Closes the sockets that it can. A driver whose sockets are out of reach is waited for until its timeout. */
    public void stop() {
        Jvm.stop(threads, SideConnections.TIMEOUT.plusMillis(250));
    }
}
