package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.ConnectionTag;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.probe.ServerView;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts this application's instances from the sessions that a server or pooler shows. */
final class Replicas {

    /** With this for a replica's connections, only addresses tell replicas apart. */
    private static final int UNKNOWN_SIZE = Integer.MAX_VALUE;

    private Replicas() {}

    /** Pools of different roles or databases each give a count; an exact one wins, and then the largest. */
    static Budget.@Nullable ObservedReplicas of(List<BudgetedPool> pools) {
        return pools.stream()
                .filter(pool -> pool.view().reading() != null)
                .collect(Collectors.groupingBy(pool ->
                        OwnSessions.onServer(Objects.requireNonNull(pool.view().reading()))))
                .entrySet()
                .stream()
                .flatMap(alike ->
                        count(BudgetedPool.newest(alike.getValue()), perReplica(alike.getKey(), pools)).stream())
                .max(Comparator.comparing((Budget.ObservedReplicas count) -> !count.estimate())
                        .thenComparingInt(Budget.ObservedReplicas::replicas))
                .orElse(null);
    }

    /** The size of all pools whose sessions may look like these, so that none of them is taken for a replica. */
    private static int perReplica(OwnSessions own, List<BudgetedPool> pools) {
        return pools.get(0).besideOthers()
                ? UNKNOWN_SIZE
                : BudgetedPool.size(pools.stream()
                        .filter(pool -> {
                            ServerReading reading = pool.view().reading();
                            return reading == null
                                    ? pool.user() == null || own.role().equals(pool.user())
                                    : own.test(new ServerReading.Clients(
                                            reading.application().isEmpty() ? own.application() : reading.application(),
                                            reading.role(),
                                            reading.database(),
                                            "",
                                            "",
                                            1,
                                            0));
                        })
                        .toList());
    }

    private static Optional<Budget.ObservedReplicas> count(ServerView view, int perReplica) {
        ServerReading reading = Objects.requireNonNull(view.reading());
        PoolerReading pooler = view.pooler();
        // Behind a pooler the server's sessions are the pooler's own.
        List<ServerReading.Clients> ours = pooler != null
                ? pooler.clients().stream()
                        .filter(OwnSessions.atPooler(pooler, reading))
                        .toList()
                : reading.proxied()
                        ? List.of()
                        : reading.clients().stream()
                                .filter(OwnSessions.onServer(reading))
                                .toList();
        if (ours.isEmpty()) {
            return Optional.empty();
        }
        if (ConnectionTag.family(reading.application()).isPresent()) {
            long tags = Stream.concat(
                            Stream.of(reading.application()), ours.stream().map(ServerReading.Clients::application))
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .count();
            return Optional.of(new Budget.ObservedReplicas((int) tags, false));
        }
        long addresses =
                ours.stream().map(ServerReading.Clients::address).distinct().count();
        // Rounded to the nearest, halves down: pools that are still filling run short, and dying sessions linger.
        double fullPools = Math.ceil((double) ServerReading.Clients.total(ours) / perReplica - 0.5);
        return Optional.of(new Budget.ObservedReplicas((int) Math.max(addresses, (long) fullPools), true));
    }
}
