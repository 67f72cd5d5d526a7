package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the application has been told about all that connects to one server.
 *
 * @param replicas at the autoscaler's peak
 * @param maxConnections stands in for the server's own limit
 * @param direct whether any proxy on the way is known not to pool
 */
public record Fleet(
        @Nullable Integer replicas,
        Surge surge,
        @Nullable Integer maxConnections,
        List<OtherClient> otherClients,
        boolean failWhenExceeded,
        boolean direct) {

    /** A client counts against a role's or a database's limit only if it is said to use it. */
    public record OtherClient(
            long connections,
            @Nullable String role,
            @Nullable String database,
            boolean viaPooler) {}

    long otherClientsUnder(Budget.Scope scope, @Nullable String name) {
        return connections(declaredUnder(scope, name));
    }

    static long connections(List<OtherClient> clients) {
        return clients.stream().mapToLong(OtherClient::connections).sum();
    }

    List<OtherClient> declaredUnder(Budget.Scope scope, @Nullable String name) {
        return declared(
                scope == Budget.Scope.POOLER,
                scope == Budget.Scope.ROLE ? name : null,
                scope == Budget.Scope.DATABASE ? name : null);
    }

    /** Those that are said to use this role and this database; null asks for neither. */
    List<OtherClient> declared(boolean viaPooler, @Nullable String role, @Nullable String database) {
        return otherClients.stream()
                .filter(client -> client.viaPooler() == viaPooler
                        && (role == null || role.equals(client.role()))
                        && (database == null || database.equals(client.database())))
                .toList();
    }
}
