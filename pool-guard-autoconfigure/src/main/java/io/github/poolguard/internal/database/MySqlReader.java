package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads MySQL 8 and later, and MariaDB. */
final class MySqlReader {

    /** One look could miss short lock waits, and a few keep the reading under half a second. */
    private static final int LOOKS = 3;

    /** InnoDB renews its transaction tables only after 100 ms in which nobody has read them. */
    private static final long PAUSE_NANOS = 110_000_000;

    private static final String NO_MOST_ERRORS = "4294967295";
    private static final Pattern SEES_ALL = Pattern.compile("(PROCESS|ALL PRIVILEGES).* ON \\*\\.\\*");
    private static final Pattern TAKES_ROW_LOCKS =
            Pattern.compile("(?is)\\b(update|delete|insert|replace|call|for\\s+share|lock\\s+in\\s+share)\\b");

    private static final Pattern CHANGES_A_TABLE =
            Pattern.compile("(?is)\\s*(/\\*.*?\\*/\\s*)?(alter|create|drop|truncate|rename|optimize|lock|flush)\\b");

    private static final String WAITING_FOR_A_TABLE = "Waiting for (table metadata lock|table flush)";

    // The session's max_user_connections is the account's own limit, or else the global one.
    private static final String SETTINGS = """
            select version() as version, current_user() as account, database() as db,
                   connection_id() as id, @@max_connections as maximum, @@session.max_user_connections as account_limit,
                   @@session.wait_timeout as idle_timeout, concat(@@hostname, ':', @@port) as host""";

    private static final String STATUS = """
            show global status where variable_name in ('Threads_connected', 'Threads_running', 'Max_used_connections',
                'Connection_errors_max_connections', 'Innodb_row_lock_current_waits')""";

    // InnoDB gives times in the system's zone, whatever the session's is.
    private static final String TRANSACTIONS = """
            select trx_mysql_thread_id, trx_state,
                   timestampdiff(second, trx_started, convert_tz(utc_timestamp(), '+00:00', 'SYSTEM'))
            from information_schema.innodb_trx""";

    private static final String LOCK_WAITS = """
            select r.trx_mysql_thread_id, b.trx_mysql_thread_id from %s w
            join information_schema.innodb_trx r on r.trx_id = w.requesting_%2$s_id
            join information_schema.innodb_trx b on b.trx_id = w.blocking_%2$s_id""";

    private record Session(
            long id,
            String user,
            String address,
            String database,
            boolean running,
            double seconds,
            String state,
            boolean takesRowLocks,
            boolean changesATable) {}

    private record Transaction(long session, boolean waiting, double seconds) {}

    private final Connection connection;
    private final Queries queries;
    private final ReadRequest request;
    private final List<String> unknown = new ArrayList<>();

    MySqlReader(Connection connection, ReadRequest request) {
        this.connection = connection;
        this.queries = new Queries(connection);
        this.request = request;
    }

    ServerReading read() throws SQLException {
        Map<String, String> settings = queries.list(SETTINGS, Queries::columns).get(0);
        long ownId = Long.parseLong(settings.getOrDefault("id", "0"));
        List<Session> sessions = sessions(false);
        // The list's own name for this login is the one to look for in it.
        Optional<String> listed = sessions.stream()
                .filter(session -> session.id() == ownId)
                .map(Session::user)
                .findFirst();
        String account = listed.orElse(settings.getOrDefault("account", "").replaceFirst("@[^@]*$", ""));
        if (listed.isEmpty()) {
            unknown.add("Sessions and lock waits are hidden: the process list does not show the probe's own session.");
        }
        ServerReading.Route route = request.route(connection, ownId);
        String database = settings.getOrDefault("db", "");
        String version = settings.getOrDefault("version", "");
        boolean mariaDb = version.contains("MariaDB");
        // The one slot that is kept for administrators is on top of max_connections.
        List<ServerReading.Limit> limits = Stream.of(
                        new ServerReading.Limit(Budget.Scope.SERVER, null, Queries.number(settings, "maximum"), 0),
                        new ServerReading.Limit(
                                Budget.Scope.ROLE, account, Queries.number(settings, "account_limit"), 0))
                .filter(limit -> limit.maximum() > 0)
                .toList();
        Map<String, String> status = pairs(STATUS);
        int connected = Math.max(0, Queries.number(status, "Threads_connected") - 1);
        // Asked first, here and for PROCESS, because MariaDB's driver logs a warning for every query that is denied.
        boolean named = !pairs(
                        "select table_name, '' from information_schema.tables where table_schema = 'performance_schema' and table_name = 'session_account_connect_attrs'")
                .isEmpty();
        Map<String, String> programs = !named
                ? Map.of()
                : pairs(
                        "select processlist_id, attr_value from performance_schema.session_account_connect_attrs where attr_name = 'program_name'");
        List<ServerReading.Clients> clients = clients(without(ownId, sessions), programs, account, database, connected);
        Contention contention = request.withLocks() && listed.isPresent() ? contention(ownId, account, mariaDb) : null;
        Map<String, Object> figures = Map.of(
                "serverWideConnected", connected,
                "serverWideRunning", Queries.number(status, "Threads_running"),
                "serverWideMostEverConnected", Queries.number(status, "Max_used_connections"),
                "serverWideRefusals", Queries.number(status, "Connection_errors_max_connections"),
                "serverWideRowLockWaits", Queries.number(status, "Innodb_row_lock_current_waits"));
        String identity = "mysql " + settings.get("host") + " "
                + pairs("show global variables where variable_name in ('server_uuid', 'server_uid')");
        return new ServerReading(
                identity,
                mariaDb ? version : "MySQL " + version,
                account,
                database,
                request.nameOfSessions(
                        programs.getOrDefault(String.valueOf(ownId), account),
                        route,
                        clients.stream()
                                .filter(each -> each.role().equals(account)
                                        && each.database().equals(database))),
                route,
                limits,
                connected,
                clients,
                request.overrides("wait_timeout") ? 0 : Queries.number(settings, "idle_timeout"),
                false,
                locksAccount(mariaDb),
                contention,
                List.of(),
                figures,
                List.copyOf(unknown));
    }

    private boolean locksAccount(boolean mariaDb) throws SQLException {
        if (mariaDb) {
            return pairs("show global variables where variable_name = 'max_password_errors'").values().stream()
                    .anyMatch(most -> !most.equals(NO_MOST_ERRORS));
        }
        return queries.ifAllowed(
                        "show create user current_user()",
                        row -> Queries.text(row, 1).contains("FAILED_LOGIN_ATTEMPTS"))
                .orElse(List.of())
                .contains(true);
    }

    private Map<String, String> pairs(String sql) throws SQLException {
        Map<String, String> pairs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        queries.ifAllowed(sql, row -> Map.entry(Queries.text(row, 1), Queries.text(row, 2)))
                .ifPresent(rows -> rows.forEach(pair -> pairs.put(pair.getKey(), pair.getValue())));
        return pairs;
    }

    /** Without the PROCESS privilege these are the account's own sessions only. */
    private List<Session> sessions(boolean wholeStatements) throws SQLException {
        return queries
                .list(
                        wholeStatements ? "show full processlist" : "show processlist",
                        row -> new Session(
                                row.getLong(1),
                                Queries.text(row, 2),
                                Queries.text(row, 3).replaceFirst(":\\d+$", ""),
                                Queries.text(row, 4),
                                !Queries.text(row, 5).equals("Sleep"),
                                row.getDouble(6),
                                Queries.text(row, 7),
                                TAKES_ROW_LOCKS.matcher(Queries.text(row, 8)).find(),
                                CHANGES_A_TABLE.matcher(Queries.text(row, 8)).lookingAt()))
                .stream()
                .filter(session ->
                        !session.user().equals("system user") && !session.user().equals("event_scheduler"))
                .toList();
    }

    private static List<Session> without(long ownId, List<Session> sessions) {
        return sessions.stream().filter(session -> session.id() != ownId).toList();
    }

    private List<ServerReading.Clients> clients(
            List<Session> sessions, Map<String, String> programs, String account, String database, int connected) {
        // A session can change its database. If the pool's have, all of the account's may be the pool's.
        boolean moved = sessions.stream()
                        .filter(session -> session.user().equals(account)
                                && session.database().equals(database))
                        .count()
                < request.open();
        List<ServerReading.Clients> clients = new ArrayList<>();
        for (Session session : sessions) {
            clients.add(new ServerReading.Clients(
                    programs.getOrDefault(String.valueOf(session.id()), session.user()),
                    session.user(),
                    moved && session.user().equals(account) ? database : session.database(),
                    session.address(),
                    session.running() ? "active" : "idle",
                    1,
                    session.seconds()));
        }
        if (connected > sessions.size()) {
            clients.add(ServerReading.Clients.hidden("(other accounts)", connected - sessions.size()));
        }
        return ServerReading.Clients.merged(clients, account);
    }

    private Contention contention(long ownId, String account, boolean mariaDb) throws SQLException {
        List<Contention.Running> running = new ArrayList<>();
        Set<Long> idle = new HashSet<>();
        Set<Long> hidden = new HashSet<>();
        Map<Long, Contention.Blocker> blockers = Map.of();
        boolean exact = queries.ifAllowed(
                        "show grants",
                        row -> SEES_ALL.matcher(Queries.text(row, 1)).find())
                .orElse(List.of())
                .contains(true);
        for (int look = 0; look < LOOKS; look++) {
            List<Session> sessions = without(ownId, sessions(true));
            long at = request.clock().getAsLong();
            List<Session> ours = sessions.stream()
                    .filter(session -> session.running() && session.user().equals(account))
                    .toList();
            sessions.stream().filter(session -> !session.running()).forEach(session -> idle.add(session.id()));
            sessions.stream()
                    .filter(session -> session.running() && !session.user().equals(account))
                    .forEach(session -> hidden.add(session.id()));
            Optional<List<Transaction>> transactions = !exact
                    ? Optional.empty()
                    : queries.ifAllowed(
                            TRANSACTIONS,
                            row -> new Transaction(
                                    row.getLong(1), "LOCK WAIT".equals(row.getString(2)), row.getDouble(3)));
            exact = transactions.isPresent();
            List<Long> waiting = exact
                    ? transactions.orElseThrow().stream()
                            .filter(Transaction::waiting)
                            .map(Transaction::session)
                            .toList()
                    : likelyWaiting(ours);
            for (Session session : ours) {
                boolean waits = waiting.contains(session.id())
                        || session.state().matches("Waiting for .* (lock|flush)|User lock");
                running.add(new Contention.Running(
                        session.id(),
                        at,
                        waits,
                        !waits && !session.state().matches("(?i)User sleep|.*(waiting|commit|net|client).*")));
            }
            if (exact && blockers.isEmpty() && !waiting.isEmpty()) {
                blockers = blockers(waiting, sessions, transactions.orElseThrow(), mariaDb, at);
            }
            if (blockers.isEmpty()) {
                blockers = behindATableChange(ours, sessions, at);
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        if (!exact) {
            unknown.add(
                    "Which sessions wait for row locks, and for whom, is hidden: GRANT PROCESS ON *.* to the application's account.");
        }
        return new Contention(LOOKS, List.copyOf(running), Set.copyOf(idle), Set.copyOf(hidden), blockers, exact);
    }

    /** The server does not say who holds a table's metadata lock, but the change that waits for it can be seen. */
    private static Map<Long, Contention.Blocker> behindATableChange(
            List<Session> ours, List<Session> sessions, long at) {
        return sessions.stream()
                .filter(session -> session.changesATable() && session.state().matches(WAITING_FOR_A_TABLE))
                .max(Comparator.comparingDouble(Session::seconds))
                .map(change -> new Contention.Blocker(
                        0,
                        at,
                        "",
                        "",
                        null,
                        null,
                        "",
                        new Contention.Queued(change.id(), change.user(), "KILL QUERY " + change.id() + ";")))
                .map(blocker -> ours.stream()
                        .filter(session ->
                                !session.changesATable() && session.state().matches(WAITING_FOR_A_TABLE))
                        .collect(Collectors.toUnmodifiableMap(Session::id, _ -> blocker)))
                .orElse(Map.of());
    }

    /** The counter is server-wide, so it is laid only on those of our statements that could be waiting. */
    private List<Long> likelyWaiting(List<Session> ours) throws SQLException {
        return ours.stream()
                .filter(session -> session.takesRowLocks() && !session.state().equals("User sleep"))
                .limit(Math.max(0, Queries.number(pairs(STATUS), "Innodb_row_lock_current_waits")))
                .map(Session::id)
                .toList();
    }

    private Map<Long, Contention.Blocker> blockers(
            List<Long> waiting, List<Session> sessions, List<Transaction> transactions, boolean mariaDb, long at)
            throws SQLException {
        Optional<List<Map.Entry<Long, Long>>> waits = queries.ifAllowed(
                mariaDb
                        ? LOCK_WAITS.formatted("information_schema.innodb_lock_waits", "trx")
                        : LOCK_WAITS.formatted("performance_schema.data_lock_waits", "engine_transaction"),
                row -> Map.entry(row.getLong(1), row.getLong(2)));
        if (waits.isEmpty()) {
            unknown.add(
                    "Who holds the locks is hidden: GRANT SELECT ON performance_schema.data_lock_waits to the application's account.");
            return Map.of();
        }
        Map<Long, List<Long>> blockedBy = waits.get().stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        Map<Long, Contention.Blocker> blockers = new HashMap<>();
        for (long waiter : waiting) {
            Contention.root(waiter, blockedBy).ifPresent(root -> {
                Optional<Session> session =
                        sessions.stream().filter(each -> each.id() == root).findFirst();
                blockers.put(
                        waiter,
                        new Contention.Blocker(
                                root,
                                at,
                                session.map(Session::user).orElse(""),
                                session.map(each -> each.running() ? "active" : "idle in transaction")
                                        .orElse(""),
                                transactions.stream()
                                        .filter(each -> each.session() == root)
                                        .map(Transaction::seconds)
                                        .findFirst()
                                        .orElse(null),
                                null,
                                "KILL " + root + ";",
                                null));
            });
        }
        return Map.copyOf(blockers);
    }
}
