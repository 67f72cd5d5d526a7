package io.github.poolguard.internal.pool;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The running Hikari pools of this JVM that one registry does not have. Each gives itself away by its housekeeper thread.
 *
 * @param unknown the names of those that no Pool Guard watches
 */
public record OtherPools(List<String> unknown, int inOtherContexts) {

    public static final OtherPools NONE = new OtherPools(List.of(), 0);

    private static final String HOUSEKEEPER = "housekeeper";

    public static OtherPools beside(PoolRegistry registry) {
        Map<String, Integer> running = housekeepers();
        remove(running, registry);
        int elsewhere = PoolRegistry.inThisJvm().stream()
                .filter(other -> other != registry)
                .mapToInt(other -> remove(running, other))
                .sum();
        return new OtherPools(
                running.entrySet().stream()
                        .flatMap(name -> Collections.nCopies(name.getValue(), name.getKey()).stream())
                        .toList(),
                elsewhere);
    }

    public int count() {
        return unknown.size() + inOtherContexts;
    }

    private static int remove(Map<String, Integer> running, PoolRegistry registry) {
        int removed = 0;
        for (WatchedPool watched : registry.all()) {
            String name = String.valueOf(watched.pool().getPoolName());
            if (running.getOrDefault(name, 0) > 0) {
                running.merge(name, -1, Integer::sum);
                removed++;
            }
        }
        return removed;
    }

    /** Takes no stack, and so stops no thread. */
    private static Map<String, Integer> housekeepers() {
        ThreadGroup root = Objects.requireNonNull(Thread.currentThread().getThreadGroup());
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        Map<String, Integer> pools = new TreeMap<>();
        Arrays.stream(threads, 0, root.enumerate(threads))
                .map(Thread::getName)
                .filter(name -> name.endsWith(":" + HOUSEKEEPER) || name.endsWith(" " + HOUSEKEEPER))
                .forEach(name ->
                        pools.merge(name.substring(0, name.length() - HOUSEKEEPER.length() - 1), 1, Integer::sum));
        return pools;
    }
}
