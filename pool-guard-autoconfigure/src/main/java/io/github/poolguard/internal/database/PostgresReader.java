package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.support.Figures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads PostgreSQL 13 and later. Needs autocommit, as a transaction freezes {@code pg_stat_activity}. */
final class PostgresReader {

    private static final String PROBE_NAME = "poolguard-probe";
    private static final String SETTINGS = """
            select current_setting('server_version') as version, session_user as role, current_database() as database,
                   current_setting('application_name') as application, pg_backend_pid() as pid, (current_user <> session_user)::int as acts_as_another,
                   current_setting('server_version_num') as version_number,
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

    /** A login that acts as another role cannot see its own sessions. This lasts one transaction, so nothing stays set on a pooler. */
    private static final String AS_THE_LOGIN = "select set_config('role', 'none', true); ";

    private static final String OWN_STATE =
            "select coalesce(state, '') from pg_stat_activity where pid = pg_backend_pid()";

    /** From version 17 a process's number tells: the first max_connections are the clients'. */
    private static final int NUMBERED_PROCESSES = 170_000;

    private static final String COUNT_BY_NUMBER = """
            count(*) filter (where backend_type is not null or pid in (select pg_stat_get_backend_pid(number)
              from pg_stat_get_backend_idset() number where number < current_setting('max_connections')::int))""";

    /** Before that, a few hidden processes with one snapshot are taken for one parallel query. */
    private static final String COUNT_BY_SNAPSHOT = """
            case when count(backend_type) = 0 and count(backend_xmin::text) > 0
              and count(*) <= 1 + current_setting('max_parallel_workers_per_gather')::int then 1 else count(*) end""";

    private final Connection connection;
    private final Queries queries;
    private final ReadRequest request;
    private final List<String> unknown = new ArrayList<>();

    PostgresReader(Connection connection, ReadRequest request) {
        this.connection = connection;
        this.queries = new Queries(connection);
        this.request = request;
    }

    ServerReading read() throws SQLException {
        Map<String, String> settings = queries.list(SETTINGS, Queries::columns).get(0);
        ServerReading.Route route = request.route(connection, Queries.number(settings, "pid"));
        if (!route.mayPool()) {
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
        Queries asLogin = new Queries(connection, Queries.number(settings, "acts_as_another") == 1 ? AS_THE_LOGIN : "");
        List<ServerReading.Clients> clients =
                ServerReading.Clients.merged(clients(asLogin, Queries.number(settings, "version_number")), role);
        Contention contention = seesItself(asLogin) && request.withLocks()
                ? new PostgresLocks(asLogin, request.clock(), unknown).read()
                : null;
        // Replicas and clones share a system identifier, and hosts may revoke it; no two servers share a start time.
        return new ServerReading(
                "postgresql " + settings.get("version") + " " + settings.get("started"),
                "PostgreSQL " + settings.get("version"),
                role,
                database,
                request.nameOfSessions(
                        settings.getOrDefault("application", ""),
                        route,
                        clients.stream()
                                .filter(each -> each.role().equals(role)
                                        && each.database().equals(database))),
                route,
                limits,
                ServerReading.Clients.total(clients),
                clients,
                request.overrides("idle_session_timeout")
                        ? 0
                        : Double.parseDouble(settings.getOrDefault("idle_timeout", "0")),
                Queries.number(settings, "endless") == 1
                        && !request.overrides("transaction_session_timeout")
                        && !request.overrides("transaction_timeout"),
                false,
                contention,
                topStatements(),
                Map.of(),
                List.copyOf(unknown));
    }

    // An ordinary role cannot see other roles' backend_type, but only clients and their workers have both a database
    // and a role.
    private static String clientsQuery(String count) {
        return """
            select application_name, usename, datname, host(client_addr), state, %s,
                   max(extract(epoch from now() - state_change))
            from pg_stat_activity
            where datname is not null and usename is not null and pid <> pg_backend_pid()
              and coalesce(backend_type, 'client backend') = 'client backend' and application_name <> 'poolguard-probe'
            group by 1, 2, 3, 4, 5, case when backend_type is null then backend_xmin::text end""".formatted(count);
    }

    private static List<ServerReading.Clients> clients(Queries asLogin, int version) throws SQLException {
        return asLogin
                .ifAllowed(
                        clientsQuery(version >= NUMBERED_PROCESSES ? COUNT_BY_NUMBER : COUNT_BY_SNAPSHOT),
                        row -> new ServerReading.Clients(
                                Queries.text(row, 1),
                                Queries.text(row, 2),
                                Queries.text(row, 3),
                                Queries.text(row, 4),
                                Queries.text(row, 5),
                                row.getInt(6),
                                row.getDouble(7)))
                .orElse(List.of())
                .stream()
                .filter(each -> each.count() > 0)
                .toList();
    }

    /** A reader that cannot see itself running would not see the pool's sessions waiting either. */
    private boolean seesItself(Queries asLogin) throws SQLException {
        List<String> own = asLogin.ifAllowed(OWN_STATE, row -> row.getString(1)).orElse(List.of());
        if (own.contains("active")) {
            return true;
        }
        unknown.add(
                own.contains("disabled")
                        ? "What sessions are doing, and so lock waits, is hidden: track_activities is off."
                        : "Sessions and lock waits are hidden: GRANT SELECT ON pg_stat_activity to the application's role.");
        return false;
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
                where userid = (select oid from pg_roles where rolname = current_user)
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
