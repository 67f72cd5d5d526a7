package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one PgBouncer process says of the pool for one database name and user. Immutable.
 *
 * @param clientLimits those on the number of clients that this database name and user fall under
 * @param serverPoolSize the most server connections that they can have
 * @param ceilings the most server connections that PgBouncer can open under each of PostgreSQL's limits
 * @param opened how many it has open under each
 * @param clients those of this database name and user
 */
public record PoolerReading(
        String database,
        String user,

        String mode,
        List<ClientLimit> clientLimits,
        int serverPoolSize,
        Map<Budget.Scope, Long> ceilings,
        Map<Budget.Scope, Long> opened,
        int clientsWaiting,
        double longestWaitSeconds,
        int serversActive,
        int serversOpen,
        List<ServerReading.Clients> clients) {

    /** The limit on all of its clients. */
    public static final String ALL_CLIENTS = "max_client_conn";

    /**
     * A limit, by the name of its setting and of whose it is, and all clients that it counts.
     *
     * @param user the only one that it applies to, if it is not for all; likewise {@code database}
     */
    public record ClientLimit(
            String name,
            int maximum,
            @Nullable String user,
            @Nullable String database,
            List<ServerReading.Clients> clients) {}

    public boolean sessionMode() {
        return mode.equals("session");
    }

    /** Whether a further client would have to queue for a server connection. */
    public boolean full() {
        return clientsWaiting > 0 || (sessionMode() && serversActive >= serverPoolSize);
    }
}
