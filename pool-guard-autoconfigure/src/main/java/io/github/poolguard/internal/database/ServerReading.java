package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server said to one role in one database. Immutable.
 *
 * @param identity the same for every name of one running server, and different for its replicas
 * @param application the name that the pool's sessions go by
 * @param proxied whether a pooler or proxy stands in between
 * @param connected all client sessions but the probe's
 * @param idleTimeoutSeconds after which the server cuts an idle session; 0 for never
 * @param endlessTransactions whether an abandoned transaction would live for ever
 * @param locksAccount whether failed logins would lock the account
 * @param contention present only if lock waits were asked for
 * @param topStatements by total time, masked
 * @param unknown what the role may not see, and the grant that would show it
 */
public record ServerReading(
        String identity,
        String version,
        String role,
        String database,
        String application,
        boolean proxied,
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

    /** A connection limit; the name is that of its role or database. */
    public record Limit(Budget.Scope scope, @Nullable String name, int maximum, int reserved) {}

    /** Sessions that look alike. The database is empty for any but the reader's own, as is whatever is hidden. */
    public record Clients(
            String application,
            String role,
            String database,
            String address,
            String state,
            int count,
            double oldestSeconds) {

        static List<Clients> merged(List<Clients> sessions) {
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
            return List.copyOf(alike.values());
        }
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
                                : clientsUnder(limit.scope()).stream()
                                        .mapToInt(Clients::count)
                                        .sum()))
                .min()
                .orElse(Integer.MAX_VALUE);
    }
}
