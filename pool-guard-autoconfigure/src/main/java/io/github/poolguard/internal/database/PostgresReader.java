package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.support.Figures;
import java.sql.Connection;
import java.sql.ResultSet;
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
import java.util.stream.Stream;

/** Reads PostgreSQL 13 and later. Needs autocommit, as a transaction freezes {@code pg_stat_activity}. */
final class PostgresReader {

    private static final String PROBE_NAME = "poolguard-probe";
    /** One look could miss short lock waits, and a few keep the reading under half a second. */
    private static final int LOOKS = 4;

    private static final long PAUSE_NANOS = 40_000_000;
    /** Asking who blocks a session briefly locks the whole server, so this is bounded, as is the length of a chain. */
    private static final int MAX_TRACED = 40;

    private static final int TRACE_ROUNDS = 3;

    private static final String SETTINGS = """
            select current_setting('server_version') as version, session_user as role, current_database() as database,
                   current_setting('application_name') as application, pg_backend_pid() as pid,
                   current_setting('max_connections') as maximum,
                   (select sum(coalesce(current_setting(name, true), '0')::int)
                    from unnest(array['superuser_reserved_connections', 'reserved_connections',
                        'rds.rds_superuser_reserved_connections', 'rds.rds_reserved_connections']) name) as reserved,
                   case when rolsuper then -1 else rolconnlimit end as role_limit,
                   case when rolsuper then -1 else datconnlimit end as database_limit,
                   extract(epoch from pg_postmaster_start_time()) as started,
                   extract(epoch from current_setting('idle_session_timeout', true)::interval) as idle_timeout,
                   (current_setting('idle_in_transaction_session_timeout') = '0'
                    and coalesce(current_setting('transaction_timeout', true), '0') = '0')::int as endless
            from pg_roles, pg_database where rolname = session_user and datname = current_database()""";

    // An ordinary role cannot see other roles' backend_type, but only clients have both a database and a role.
    private static final String CLIENTS = """
            select application_name, usename, case when datname = current_database() then datname end,
                   host(client_addr), state, count(*), max(extract(epoch from now() - state_change))
            from pg_stat_activity
            where datname is not null and usename is not null and pid <> pg_backend_pid()
              and coalesce(backend_type, 'client backend') = 'client backend' and application_name <> 'poolguard-probe'
            group by 1, 2, 3, 4, 5 order by 6 desc""";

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

    private final Connection connection;
    private final Queries queries;
    private final LongSupplier clock;
    private final List<String> unknown = new ArrayList<>();

    PostgresReader(Connection connection, LongSupplier clock) {
        this.connection = connection;
        this.queries = new Queries(connection);
        this.clock = clock;
    }

    /**
     * Reads the server.
     *
     * @param handshakeId the backend id that the driver was given, which a proxy makes up; 0 if unknown
     * @param withLocks whether to look for lock waits too
     */
    ServerReading read(long handshakeId, boolean withLocks) throws SQLException {
        Map<String, String> settings = queries.list(SETTINGS, Queries::columns).get(0);
        boolean proxied = handshakeId != 0 && handshakeId != Queries.number(settings, "pid");
        if (!proxied) {
            // Behind a pooler the name could stay on a session that the application gets next.
            connection.setClientInfo("ApplicationName", PROBE_NAME);
        }
        String role = settings.getOrDefault("role", "");
        String database = settings.getOrDefault("database", "");
        List<ServerReading.Limit> limits = Stream.of(
                        new ServerReading.Limit(
                                Budget.Scope.SERVER,
                                null,
                                Queries.number(settings, "maximum"),
                                Queries.number(settings, "reserved")),
                        new ServerReading.Limit(
                                Budget.Scope.DATABASE, database, Queries.number(settings, "database_limit"), 0),
                        new ServerReading.Limit(Budget.Scope.ROLE, role, Queries.number(settings, "role_limit"), 0))
                .filter(limit -> limit.maximum() >= 0)
                .toList();
        Optional<List<ServerReading.Clients>> visible = queries.ifAllowed(
                CLIENTS,
                row -> new ServerReading.Clients(
                        Queries.text(row, 1),
                        Queries.text(row, 2),
                        Queries.text(row, 3),
                        Queries.text(row, 4),
                        Queries.text(row, 5),
                        row.getInt(6),
                        row.getDouble(7)));
        if (visible.isEmpty()) {
            unknown.add(
                    "Sessions and lock waits are hidden: GRANT SELECT ON pg_stat_activity to the application's role.");
        }
        List<ServerReading.Clients> clients = visible.orElse(List.of());
        Contention contention = withLocks && visible.isPresent() ? contention() : null;
        // Replicas and clones share a system identifier, and hosts may revoke it; no two servers share a start time.
        return new ServerReading(
                "postgresql " + settings.get("version") + " " + settings.get("started"),
                "PostgreSQL " + settings.get("version"),
                role,
                database,
                settings.getOrDefault("application", ""),
                proxied,
                limits,
                clients.stream().mapToInt(ServerReading.Clients::count).sum(),
                clients,
                Double.parseDouble(settings.getOrDefault("idle_timeout", "0")),
                Queries.number(settings, "endless") == 1,
                false,
                contention,
                topStatements(),
                Map.of(),
                List.copyOf(unknown));
    }

    private Contention contention() throws SQLException {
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

    private List<Map<String, Object>> topStatements() throws SQLException {
        List<String> schemas = queries.ifAllowed(
                        "select extnamespace::regnamespace::text from pg_extension where extname = 'pg_stat_statements'",
                        row -> row.getString(1))
                .orElse(List.of());
        if (schemas.isEmpty()) {
            return List.of();
        }
        Optional<List<Optional<Map<String, Object>>>> top =
                queries.ifAllowed("""
                select left(query, 2000), calls, mean_exec_time from %s.pg_stat_statements
                where userid = (select oid from pg_roles where rolname = session_user)
                  and dbid = (select oid from pg_database where datname = current_database())
                  and query !~ 'pg_stat_|pg_roles|pg_extension|pg_blocking_pids'
                order by total_exec_time desc limit 5""".formatted(schemas.get(0)), PostgresReader::topStatement);
        if (top.isEmpty()) {
            unknown.add(
                    "pg_stat_statements cannot be read: it needs shared_preload_libraries, version 1.8 or later, and USAGE on its schema.");
        }
        return top.orElse(List.of()).stream().flatMap(Optional::stream).toList();
    }

    /** The server replaces constants, but leaves comments and the literals of utility statements. */
    private static Optional<Map<String, Object>> topStatement(ResultSet row) throws SQLException {
        String sql = SqlMask.mask(Queries.text(row, 1), DatabaseKind.POSTGRESQL);
        return sql == null
                ? Optional.empty()
                : Optional.of(Map.of(
                        "statement", sql, "calls", row.getLong(2), "meanMillis", Figures.round(row.getDouble(3))));
    }
}
