package io.github.poolguard.internal.budget;

import io.github.poolguard.Budget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the application has been told about all that connects to one server.
 *
 * @param replicas at the autoscaler's peak
 * @param maxConnections stands in for the server's own limit
 */
public record Fleet(
        @Nullable Integer replicas,
        Surge surge,
        @Nullable Integer maxConnections,
        List<OtherClient> otherClients,
        boolean failWhenExceeded) {

    /** A client counts against a role's or a database's limit only if it is said to use it. */
    public record OtherClient(
            long connections,
            @Nullable String role,
            @Nullable String database,
            boolean viaPooler) {}

    public long otherClientsUnder(Budget.Scope scope, @Nullable String name) {
        return otherClients.stream()
                .filter(client -> client.viaPooler() == (scope == Budget.Scope.POOLER))
                .filter(client -> switch (scope) {
                    case SERVER, POOLER -> true;
                    case ROLE -> name != null && name.equals(client.role());
                    case DATABASE -> name != null && name.equals(client.database());
                })
                .mapToLong(OtherClient::connections)
                .sum();
    }
}
