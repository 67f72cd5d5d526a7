package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.support.SafeText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads PgBouncer's console, for which a member of {@code stats_users} suffices. Columns differ between versions. */
public final class PgBouncerReader {

    private static final String CONSOLE = "pgbouncer";

    /** One of PgBouncer's pools: a database entry and the user that it logs in to the server as. */
    private record Pair(String entry, String user) {}

    /** Gives the rows of one SHOW command, by column name. */
    interface Console {
        List<Map<String, String>> show(String what) throws SQLException;
    }

    private final Console console;
    private final Map<String, String> config = new HashMap<>();
    private final Map<String, Map<String, String>> entries = new HashMap<>();
    private final Map<String, Map<String, String>> users = new HashMap<>();

    public PgBouncerReader(Connection console) {
        this(what -> new Queries(console).list("show " + what, Queries::columns));
    }

    PgBouncerReader(Console console) {
        this.console = console;
    }

    /** Reads what concerns the clients that ask for this database name as this user. */
    public PoolerReading read(String database, String user) throws SQLException {
        show("config").forEach(row -> config.put(row.getOrDefault("key", ""), row.getOrDefault("value", "")));
        show("databases").forEach(row -> entries.put(row.getOrDefault("name", ""), row));
        show("users").forEach(row -> users.put(row.getOrDefault("name", ""), row));
        Pair ours = new Pair(database, entry(database).getOrDefault("force_user", user));
        Map<Pair, Map<String, String>> pools = new HashMap<>(Map.of(ours, Map.of()));
        show("pools")
                .forEach(row ->
                        pools.put(new Pair(row.getOrDefault("database", ""), row.getOrDefault("user", "")), row));
        Map<String, String> counts = pools.getOrDefault(ours, Map.of());
        String mode = Stream.of(counts, users.getOrDefault(ours.user(), Map.of()), entry(database), config)
                .map(row -> row.get("pool_mode"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("session");

        Map<Budget.Scope, Long> ceilings = new EnumMap<>(Budget.Scope.class);
        Map<Budget.Scope, Long> opened = new EnumMap<>(Budget.Scope.class);
        for (Budget.Scope scope : List.of(Budget.Scope.SERVER, Budget.Scope.DATABASE, Budget.Scope.ROLE)) {
            Map<Pair, Map<String, String>> under = new HashMap<>(pools);
            under.keySet().removeIf(pair -> !sharesLimit(pair, ours, scope));
            ceilings.put(scope, ceiling(under.keySet()));
            opened.put(
                    scope,
                    under.values().stream()
                            .mapToLong(PgBouncerReader::serversOpen)
                            .sum());
        }

        List<ServerReading.Clients> clients = clients();

        int serverPoolSize = (int) ceiling(List.of(ours));
        // In session mode each client keeps a server connection.
        PoolerReading.ClientLimit ofPair = limit(
                "pool_size of " + database + "/" + ours.user(),
                mode.equals("session") ? serverPoolSize : 0,
                user,
                database,
                clients,
                user);
        return new PoolerReading(
                database,
                user,
                mode,
                Stream.of(
                                limit(
                                        PoolerReading.ALL_CLIENTS,
                                        Queries.number(config, PoolerReading.ALL_CLIENTS),
                                        null,
                                        null,
                                        clients,
                                        user),
                                limit(
                                        "max_db_client_connections of " + database,
                                        cap(entry(database), "max_client_connections", "max_db_client_connections"),
                                        null,
                                        database,
                                        clients,
                                        user),
                                limit(
                                        "max_user_client_connections of " + user,
                                        userCap(user, "max_user_client_connections"),
                                        user,
                                        null,
                                        clients,
                                        user),
                                ofPair)
                        .filter(limit -> limit.maximum() > 0)
                        .toList(),
                serverPoolSize,
                ceilings,
                opened,
                Queries.number(counts, "cl_waiting"),
                Queries.number(counts, "maxwait") + Queries.number(counts, "maxwait_us") / 1e6,
                Queries.number(counts, "sv_active"),
                serversOpen(counts),
                ofPair.clients());
    }

    /** Without those of the console, which come and go. */
    private List<ServerReading.Clients> clients() throws SQLException {
        return show("clients").stream()
                .filter(row -> !CONSOLE.equals(row.get("database")))
                .map(row -> new ServerReading.Clients(
                        row.getOrDefault("application_name", ""),
                        row.getOrDefault("user", ""),
                        row.getOrDefault("database", ""),
                        row.getOrDefault("addr", ""),
                        "",
                        1,
                        0))
                .toList();
    }

    private static PoolerReading.ClientLimit limit(
            String name,
            int maximum,
            @Nullable String user,
            @Nullable String database,
            List<ServerReading.Clients> all,
            String asking) {
        return new PoolerReading.ClientLimit(
                SafeText.label(name),
                maximum,
                user,
                database,
                ServerReading.Clients.merged(
                        all.stream()
                                .filter(each -> (user == null || user.equals(each.role()))
                                        && (database == null || database.equals(each.database())))
                                .toList(),
                        asking));
    }

    private static int serversOpen(Map<String, String> pool) {
        return Stream.of("sv_active", "sv_idle", "sv_used", "sv_tested")
                .mapToInt(name -> Queries.number(pool, name))
                .sum();
    }

    private boolean sharesLimit(Pair pair, Pair ours, Budget.Scope scope) {
        return !pair.entry().equals(CONSOLE)
                && same(pair, ours, "host")
                && same(pair, ours, "port")
                && (scope != Budget.Scope.DATABASE || same(pair, ours, "database"))
                && (scope != Budget.Scope.ROLE || pair.user().equals(ours.user()));
    }

    private List<Map<String, String>> show(String what) throws SQLException {
        return console.show(what);
    }

    private Map<String, String> entry(String name) {
        return entries.getOrDefault(name, Map.of());
    }

    private boolean same(Pair a, Pair b, String column) {
        return Objects.equals(entry(a.entry()).get(column), entry(b.entry()).get(column));
    }

    /** Each pair's size and reserve, held to the caps on its database entry and on its user. 0 means no limit. */
    private long ceiling(Collection<Pair> pairs) {
        Map<String, Long> byEntry = new HashMap<>();
        Map<String, Long> byUser = new HashMap<>();
        for (Pair pair : pairs) {
            long size = capped(capped(size(pair), entryCap(pair.entry())), userCap(pair.user()));
            byEntry.merge(pair.entry(), size, Long::sum);
            byUser.merge(pair.user(), size, Long::sum);
        }
        return Math.min(
                byEntry.entrySet().stream()
                        .mapToLong(sum -> capped(sum.getValue(), entryCap(sum.getKey())))
                        .sum(),
                byUser.entrySet().stream()
                        .mapToLong(sum -> capped(sum.getValue(), userCap(sum.getKey())))
                        .sum());
    }

    private long size(Pair pair) {
        long size = setting(pair, "pool_size", "pool_size", "default_pool_size");
        return size == 0
                ? Queries.number(config, "max_client_conn")
                : size + setting(pair, "reserve_pool_size", "reserve_pool", "reserve_pool_size");
    }

    private long setting(Pair pair, String column, String olderColumn, String fallback) {
        return Stream.of(
                        users.getOrDefault(pair.user(), Map.of()).get(column),
                        entry(pair.entry()).get(column),
                        entry(pair.entry()).get(olderColumn),
                        config.get(fallback))
                .filter(value -> value != null && !value.isBlank())
                .mapToLong(value -> Long.parseLong(value.strip()))
                .findFirst()
                .orElse(0);
    }

    private int entryCap(String name) {
        return cap(entry(name), "max_connections", "max_db_connections");
    }

    private int userCap(String name) {
        return userCap(name, "max_user_connections");
    }

    private int userCap(String name, String setting) {
        return cap(users.getOrDefault(name, Map.of()), setting, setting);
    }

    /** A row has the value in force. Where there is no row or column, the general setting stands, or 0 for none. */
    private int cap(Map<String, String> row, String column, String general) {
        return row.containsKey(column) ? Queries.number(row, column) : Queries.number(config, general);
    }

    private static long capped(long value, int cap) {
        return cap > 0 ? Math.min(value, cap) : value;
    }
}
