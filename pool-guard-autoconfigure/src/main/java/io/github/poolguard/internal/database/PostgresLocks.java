package io.github.poolguard.internal.database;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Reads what a role's sessions on PostgreSQL are running, and who holds the locks that they wait for. */
final class PostgresLocks {

    /** One look could miss short lock waits, and a few keep the reading under half a second. */
    private static final int LOOKS = 4;

    private static final long PAUSE_NANOS = 40_000_000;
    /** Asking who blocks a session briefly locks the whole server, so this is bounded, as is the length of a chain. */
    private static final int MAX_TRACED = 40;

    private static final int TRACE_ROUNDS = 3;

    private static final String RUNNING = """
            select pid, wait_event_type, state from pg_stat_activity
            where usename = session_user and datname = current_database()
              and coalesce(backend_type, 'client backend') = 'client backend' and pid <> pg_backend_pid()
            order by state = 'active' desc nulls first""";

    private static final String WAITING_FOR_A_TABLE = """
            select pid, application_name from pg_locks join pg_stat_activity using (pid)
            where not granted and locktype = 'relation'
              and mode in ('AccessExclusiveLock', 'ExclusiveLock', 'ShareRowExclusiveLock', 'ShareLock')""";

    // A prepared transaction has no session. Its locks share a virtual id with the lock on its own transaction id.
    private static final String PREPARED = """
            with locks as materialized (select * from pg_locks where pid is null or not granted)
            select gid, extract(epoch from now() - prepared) from pg_prepared_xacts
            join locks own on own.transactionid = transaction and own.pid is null
            join locks held on held.virtualtransaction = own.virtualtransaction and held.pid is null
            join locks wanted on not wanted.granted and (wanted.transactionid = held.transactionid
              or (wanted.locktype = 'relation' and (wanted.database, wanted.relation) = (held.database, held.relation)))
            order by prepared limit 1""";

    private record Session(Contention.Running running, String state) {}

    private final Queries queries;
    private final LongSupplier clock;
    private final List<String> unknown;

    /** Adds what it may not see to {@code unknown}. */
    PostgresLocks(Queries queries, LongSupplier clock, List<String> unknown) {
        this.queries = queries;
        this.clock = clock;
        this.unknown = unknown;
    }

    Contention read() throws SQLException {
        List<Contention.Running> running = new ArrayList<>();
        Set<Long> idle = new HashSet<>();
        Set<Long> hidden = new HashSet<>();
        Map<Long, Contention.Blocker> blockers = Map.of();
        for (int look = 0; look < LOOKS; look++) {
            List<Contention.Running> now = new ArrayList<>();
            for (Session session : queries.list(
                    RUNNING,
                    row -> new Session(
                            new Contention.Running(
                                    row.getLong(1),
                                    clock.getAsLong(),
                                    "Lock".equals(row.getString(2)),
                                    row.getString(2) == null),
                            Queries.text(row, 3)))) {
                if (session.state().equals("active")) {
                    now.add(session.running());
                } else {
                    (session.state().startsWith("idle") ? idle : hidden)
                            .add(session.running().id());
                }
            }
            running.addAll(now);
            List<Long> waiters = now.stream()
                    .filter(Contention.Running::waitsForLock)
                    .map(Contention.Running::id)
                    .toList();
            // Once only, because pg_blocking_pids briefly locks the whole lock manager.
            if (blockers.isEmpty() && !waiters.isEmpty()) {
                blockers = blockers(waiters);
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return new Contention(LOOKS, List.copyOf(running), Set.copyOf(idle), Set.copyOf(hidden), blockers, true);
    }

    private Map<Long, Contention.Blocker> blockers(List<Long> waiters) throws SQLException {
        Map<Long, List<Long>> blockedBy = new HashMap<>();
        long at = clock.getAsLong();
        List<Long> next = waiters;
        for (int round = 0; round < TRACE_ROUNDS && !next.isEmpty(); round++) {
            queries.ifAllowed(
                            "select pid, pg_blocking_pids(pid) from unnest(array[" + ids(next) + "]) pid",
                            row -> Map.entry(
                                    row.getLong(1),
                                    Arrays.stream((Integer[]) row.getArray(2).getArray())
                                            .map(Integer::longValue)
                                            .toList()))
                    .orElse(List.of())
                    .forEach(entry -> blockedBy.put(entry.getKey(), entry.getValue()));
            next = blockedBy.values().stream()
                    .flatMap(List::stream)
                    .filter(id -> !blockedBy.containsKey(id))
                    .distinct()
                    .toList();
        }
        Map<Long, Long> roots = new HashMap<>();
        waiters.forEach(waiter -> Contention.root(waiter, blockedBy).ifPresent(root -> roots.put(waiter, root)));
        if (roots.isEmpty()) {
            return Map.of();
        }
        Map<Long, Contention.Blocker> sessions = new HashMap<>();
        queries.list(
                        "select pid, application_name, state, extract(epoch from now() - xact_start) from pg_stat_activity where pid in ("
                                + ids(roots.values()) + ")",
                        row -> new Contention.Blocker(
                                row.getLong(1),
                                at,
                                Queries.text(row, 2),
                                Queries.text(row, 3),
                                row.getObject(4) == null ? null : row.getDouble(4),
                                null,
                                "SELECT pg_terminate_backend(" + row.getLong(1) + ");",
                                null))
                .forEach(session -> sessions.put(session.id(), session));
        if (sessions.values().stream().anyMatch(session -> session.state().isEmpty())) {
            unknown.add(
                    "What another role's blocking session is doing is hidden: GRANT pg_read_all_stats to the application's role.");
        }
        if (roots.containsValue(0L)) {
            queries.ifAllowed(
                            PREPARED,
                            row -> new Contention.Blocker(
                                    0,
                                    at,
                                    "",
                                    "prepared",
                                    row.getDouble(2),
                                    row.getString(1),
                                    "ROLLBACK PREPARED '" + row.getString(1).replace("'", "''") + "';",
                                    null))
                    .orElse(List.of())
                    .forEach(prepared -> sessions.put(0L, prepared));
        }
        List<Contention.Queued> queued = queries.ifAllowed(
                        WAITING_FOR_A_TABLE,
                        row -> new Contention.Queued(
                                row.getLong(1),
                                Queries.text(row, 2),
                                "SELECT pg_cancel_backend(" + row.getLong(1) + ");"))
                .orElse(List.of());
        Map<Long, Contention.Blocker> blockers = new HashMap<>();
        roots.forEach((waiter, root) -> Optional.ofNullable(sessions.get(root))
                .ifPresent(head -> blockers.put(
                        waiter,
                        head.behind(queued.stream()
                                .filter(each -> blockedBy
                                        .getOrDefault(waiter, List.of())
                                        .contains(each.id()))
                                .findFirst()
                                .orElse(null)))));
        return Map.copyOf(blockers);
    }

    private static String ids(Collection<Long> ids) {
        return ids.stream().distinct().limit(MAX_TRACED).map(String::valueOf).collect(Collectors.joining(","));
    }
}
