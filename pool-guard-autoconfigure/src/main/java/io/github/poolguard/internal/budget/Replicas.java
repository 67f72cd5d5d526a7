package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.database.ConnectionTag;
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
                .collect(Collectors.groupingBy(pool -> {
                    ServerReading reading = Objects.requireNonNull(pool.view().reading());
                    return List.of(reading.role(), reading.database(), reading.application());
                }))
                .values()
                .stream()
                .flatMap(alike -> count(
                        BudgetedPool.newest(alike),
                        alike.get(0).besideOthers() ? UNKNOWN_SIZE : BudgetedPool.size(alike))
                        .stream())
                .max(Comparator.comparing((Budget.ObservedReplicas count) -> !count.estimate())
                        .thenComparingInt(Budget.ObservedReplicas::replicas))
                .orElse(null);
    }

    private static Optional<Budget.ObservedReplicas> count(ServerView view, int perReplica) {
        ServerReading reading = Objects.requireNonNull(view.reading());
        // Behind a pooler the server's sessions are the pooler's own.
        List<ServerReading.Clients> clients =
                view.pooler() != null ? view.pooler().clients() : reading.proxied() ? List.of() : reading.ownClients();
        return count(clients, reading.application(), perReplica);
    }

    static Optional<Budget.ObservedReplicas> count(
            List<ServerReading.Clients> clients, String ownName, int perReplica) {
        Optional<String> family = ConnectionTag.family(ownName);
        List<ServerReading.Clients> ours = clients.stream()
                .filter(each -> family.map(each.application()::startsWith)
                        .orElse(each.application().equals(ownName)))
                .toList();
        if (ours.isEmpty()) {
            return Optional.empty();
        }
        if (family.isPresent()) {
            long tags = Stream.concat(Stream.of(ownName), ours.stream().map(ServerReading.Clients::application))
                    .distinct()
                    .count();
            return Optional.of(new Budget.ObservedReplicas((int) tags, false));
        }
        long addresses =
                ours.stream().map(ServerReading.Clients::address).distinct().count();
        // Rounded to the nearest, halves down: pools that are still filling run short, and dying sessions linger.
        double fullPools = Math.ceil(
                ours.stream().mapToDouble(ServerReading.Clients::count).sum() / perReplica - 0.5);
        return Optional.of(new Budget.ObservedReplicas((int) Math.max(addresses, (long) fullPools), true));
    }
}
