package io.github.poolguard.internal.database;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A few quick looks at what the role's sessions are running.
 *
 * @param running one entry for each look and each session that was running a statement
 * @param idle the sessions that were seen with nothing to do
 * @param hidden those whose state the role may not see
 * @param blockers the root blocker of each waiting session that could be traced
 * @param exact false if lock waits are inferred from a server-wide counter
 */
public record Contention(
        int looks,
        List<Running> running,
        Set<Long> idle,
        Set<Long> hidden,
        Map<Long, Blocker> blockers,
        boolean exact) {

    /** A session at one time on the caller's clock. */
    public record Running(long id, long at, boolean waitsForLock, boolean onCpu) {}

    /**
     * What is at the head of a chain of lock waits. What is hidden from the role is empty.
     *
     * @param id 0 for a prepared transaction, or if the head is hidden
     * @param prepared the name of a prepared transaction
     * @param ending the statement that ends it
     * @param queued a statement that waits for it to lock a whole table, and so holds up all who come later
     */
    public record Blocker(
            long id,
            long at,
            String application,
            String state,
            @Nullable Double transactionSeconds,
            @Nullable String prepared,
            String ending,
            @Nullable Queued queued) {

        Blocker behind(@Nullable Queued first) {
            return new Blocker(id, at, application, state, transactionSeconds, prepared, ending, first);
        }
    }

    /** A session, and the statement that cancels what it is running. */
    public record Queued(long id, String application, String cancelling) {}

    /** Follows lock waits to a session that waits for nobody; in a deadlock there is none. */
    static Optional<Long> root(long waiter, Map<Long, List<Long>> blockedBy) {
        Set<Long> seen = new HashSet<>();
        Deque<Long> next = new ArrayDeque<>(blockedBy.getOrDefault(waiter, List.of()));
        while (!next.isEmpty()) {
            long session = next.removeFirst();
            List<Long> ahead = blockedBy.getOrDefault(session, List.of());
            if (ahead.isEmpty()) {
                return Optional.of(session);
            }
            if (seen.add(session)) {
                next.addAll(ahead);
            }
        }
        return Optional.empty();
    }

    /** The looks at several servers that one pool is spread over, as one. */
    public Contention and(Contention other) {
        Map<Long, Blocker> all = new HashMap<>(other.blockers);
        all.putAll(blockers);
        return new Contention(
                looks,
                Stream.concat(running.stream(), other.running.stream()).toList(),
                Stream.concat(idle.stream(), other.idle.stream()).collect(Collectors.toSet()),
                Stream.concat(hidden.stream(), other.hidden.stream()).collect(Collectors.toSet()),
                all,
                exact && other.exact);
    }
}
