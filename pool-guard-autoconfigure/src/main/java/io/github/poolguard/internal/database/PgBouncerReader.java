package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads PgBouncer's console, for which a member of {@code stats_users} suffices. Columns differ between versions. */
public final class PgBouncerReader {

    /** One of PgBouncer's pools: a database entry and the user that it logs in to the server as. */
    private record Pair(String entry, String user) {}

    private final Queries queries;
    private final Map<String, String> config = new HashMap<>();
    private final Map<String, Map<String, String>> entries = new HashMap<>();
    private final Map<String, Map<String, String>> users = new HashMap<>();

    public PgBouncerReader(Connection console) {
        this.queries = new Queries(console);
    }

    /** Reads what concerns the clients that ask for this database name as this user. */
    public PoolerReading read(String database, String user) throws SQLException {
        show("config").forEach(row -> config.put(row.getOrDefault("key", ""), row.getOrDefault("value", "")));
        show("databases").forEach(row -> entries.put(row.getOrDefault("name", ""), row));
        show("users").forEach(row -> users.put(row.getOrDefault("name", ""), row));
        Pair ours = new Pair(database, entry(database).getOrDefault("force_user", user));
        Set<Pair> pairs = new HashSet<>(Set.of(ours));
        Map<String, String> pool = Map.of();
        for (Map<String, String> row : show("pools")) {
            Pair pair = new Pair(row.getOrDefault("database", ""), row.getOrDefault("user", ""));
            pairs.add(pair);
            pool = pair.equals(ours) ? row : pool;
        }
        pairs.removeIf(pair -> !pair.equals(ours)
                && (pair.entry().equals("pgbouncer") || !same(pair, ours, "host") || !same(pair, ours, "port")));
        List<ServerReading.Clients> clients = show("clients").stream()
                .filter(row -> database.equals(row.get("database")) && user.equals(row.get("user")))
                .map(row -> new ServerReading.Clients(
                        row.getOrDefault("application_name", ""),
                        user,
                        database,
                        row.getOrDefault("addr", ""),
                        "",
                        1,
                        0))
                .toList();
        Map<String, String> counts = pool;
        String mode = Stream.of(counts, users.getOrDefault(ours.user(), Map.of()), entry(database), config)
                .map(row -> row.get("pool_mode"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("session");
        return new PoolerReading(
                database + "/" + ours.user(),
                mode,
                Queries.number(config, "max_client_conn"),
                (int) ceiling(List.of(ours)),
                Map.of(
                        Budget.Scope.SERVER,
                        ceiling(pairs),
                        Budget.Scope.DATABASE,
                        ceiling(pairs.stream()
                                .filter(pair -> same(pair, ours, "database"))
                                .toList()),
                        Budget.Scope.ROLE,
                        ceiling(pairs.stream()
                                .filter(pair -> pair.user().equals(ours.user()))
                                .toList())),
                Queries.number(counts, "cl_waiting"),
                Queries.number(counts, "maxwait") + Queries.number(counts, "maxwait_us") / 1e6,
                Queries.number(counts, "sv_active"),
                Stream.of("sv_active", "sv_idle", "sv_used", "sv_tested")
                        .mapToInt(name -> Queries.number(counts, name))
                        .sum(),
                ServerReading.Clients.merged(clients));
    }

    private List<Map<String, String>> show(String what) throws SQLException {
        return queries.list("show " + what, Queries::columns);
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
        return entry(name).containsKey("max_connections")
                ? Queries.number(entry(name), "max_connections")
                : Queries.number(config, "max_db_connections");
    }

    private int userCap(String name) {
        Map<String, String> user = users.getOrDefault(name, Map.of());
        return Queries.number(user.containsKey("max_user_connections") ? user : config, "max_user_connections");
    }

    private static long capped(long value, int cap) {
        return cap > 0 ? Math.min(value, cap) : value;
    }
}
