package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.util.List;
import java.util.Map;

/**
 * What one PgBouncer process says of the pool for one database name and user. Immutable.
 *
 * @param pair that database name and user
 * @param serverPoolSize the most server connections that the pair can have
 * @param ceilings the most server connections that PgBouncer can open under each of PostgreSQL's limits
 * @param clients those of the pair
 */
public record PoolerReading(
        String pair,
        String mode,
        int maxClients,
        int serverPoolSize,
        Map<Budget.Scope, Long> ceilings,
        int clientsWaiting,
        double longestWaitSeconds,
        int serversActive,
        int serversOpen,
        List<ServerReading.Clients> clients) {

    public boolean sessionMode() {
        return mode.equals("session");
    }

    /** Whether a further client would have to queue for a server connection. */
    public boolean full() {
        return clientsWaiting > 0 || (sessionMode() && serversActive >= serverPoolSize);
    }
}
