package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server said to one role in one database. Immutable.
 *
 * @param identity the same for every name of one running server, and different for its replicas
 * @param application the name that the pool's sessions go by; empty if that is not known
 *
 * @param connected all client sessions but the probe's
 * @param idleTimeoutSeconds after which the server cuts an idle session; 0 for never
 * @param endlessTransactions whether an abandoned transaction would live for ever
 * @param locksAccount whether failed logins would lock the account
 * @param contention present only if lock waits were asked for, and the reader could see its own session
 * @param topStatements by total time, masked
 * @param unknown what the role may not see, and the grant that would show it
 */
public record ServerReading(
        String identity,
        String version,
        String role,
        String database,
        String application,
        Route route,
        List<Limit> limits,
        int connected,
        List<Clients> clients,
        double idleTimeoutSeconds,
        boolean endlessTransactions,
        boolean locksAccount,
        @Nullable Contention contention,
        List<Map<String, Object>> topStatements,
        Map<String, Object> figures,
        List<String> unknown) {

    /** What stands between the pool and the server. */
    public enum Route {
        DIRECT,
        /** Something that is declared not to pool. The session ids that the driver has may be made up. */
        RELAYED,
        /** A proxy or a pooler. */
        PROXIED,
        /** The driver does not tell its session's id. */
        UNKNOWN;

        public boolean mayPool() {
            return this == PROXIED || this == UNKNOWN;
        }
    }

    /** A connection limit; the name is that of its role or database. */
    public record Limit(Budget.Scope scope, @Nullable String name, int maximum, int reserved) {}

    /** Sessions that look alike. Whatever is hidden is empty. */
    public record Clients(
            String application,
            String role,
            String database,
            String address,
            String state,
            int count,
            double oldestSeconds) {

        /** The readings of many pools on one server list the same names. */
        public Clients {
            application = application.intern();
            role = role.intern();
            database = database.intern();
            address = address.intern();
            state = state.intern();
        }

        /** Bounds the memory that a server with very many clients can keep taken. */
        private static final int MAX_KINDS = 2000;

        public static int total(Collection<Clients> clients) {
            return clients.stream().mapToInt(Clients::count).sum();
        }

        public Clients times(int factor) {
            return new Clients(application, role, database, address, state, factor * count, oldestSeconds);
        }

        /** Sessions of which only the number is known. */
        static Clients hidden(String label, int count) {
            return new Clients(label, "", "", "", "", count, 0);
        }

        /** Past a bound, the rest are only counted; those of this role are the last to go. */
        static List<Clients> merged(List<Clients> sessions, String role) {
            Map<List<String>, Clients> alike = new LinkedHashMap<>();
            sessions.forEach(each -> alike.merge(
                    List.of(each.application, each.role, each.database, each.address, each.state),
                    each,
                    (a, b) -> new Clients(
                            a.application,
                            a.role,
                            a.database,
                            a.address,
                            a.state,
                            a.count + b.count,
                            Math.max(a.oldestSeconds, b.oldestSeconds))));
            List<Clients> kinds = alike.values().stream()
                    .sorted(Comparator.comparing(each -> !each.role.equals(role)))
                    .toList();
            return kinds.size() <= MAX_KINDS
                    ? kinds
                    : Stream.concat(
                                    kinds.stream().limit(MAX_KINDS),
                                    Stream.of(hidden("(others)", total(kinds.subList(MAX_KINDS, kinds.size())))))
                            .toList();
        }
    }

    public boolean proxied() {
        return route.mayPool();
    }

    /** The sessions that one limit counts. */
    public List<Clients> clientsUnder(Budget.Scope scope) {
        return clients.stream()
                .filter(each -> switch (scope) {
                    case ROLE -> each.role().equals(role);
                    case DATABASE -> each.database().equals(database);
                    case SERVER, POOLER -> true;
                })
                .toList();
    }

    /** The sessions of this role in this database. */
    public List<Clients> ownClients() {
        return clientsUnder(Budget.Scope.ROLE).stream()
                .filter(each -> each.database().equals(database))
                .toList();
    }

    /** The slots left under the tightest limit. */
    public int freeSlots() {
        return limits.stream()
                .mapToInt(limit -> limit.maximum()
                        - limit.reserved()
                        - (limit.scope() == Budget.Scope.SERVER
                                ? connected
                                : Clients.total(clientsUnder(limit.scope()))))
                .min()
                .orElse(Integer.MAX_VALUE);
    }
}
