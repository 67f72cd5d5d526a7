package io.github.poolguard.internal.database;

import java.sql.Connection;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * What a reader is asked for, and what it must know of the pool that it speaks for.
 *
 * @param withLocks whether to look for lock waits too
 * @param declaredDirect whether the application has said that nothing on the way pools connections
 * @param initSql what the pool runs on each new connection. The probe does not, as it could do anything
 * @param open how many connections the pool has
 */
public record ReadRequest(LongSupplier clock, boolean withLocks, boolean declaredDirect, String initSql, int open) {

    /** A proxy makes up the id that it gives the driver. MySQL's handshake has room for 32 bits of it. */
    ServerReading.Route route(Connection connection, long serversId) {
        long handshakeId = SessionIds.behindWrappers(connection);
        if (handshakeId != 0 && (int) handshakeId == (int) serversId) {
            return ServerReading.Route.DIRECT;
        }
        if (declaredDirect) {
            return ServerReading.Route.RELAYED;
        }
        return handshakeId == 0 ? ServerReading.Route.UNKNOWN : ServerReading.Route.PROXIED;
    }

    /** Whether the pool's sessions may have another value of this setting than the probe's. */
    boolean overrides(String setting) {
        return initSql.toLowerCase(Locale.ROOT).contains(setting);
    }

    /** The probe's name, if the pool's sessions go by it too; otherwise empty. */
    String nameOfSessions(String probes, ServerReading.Route route, Stream<ServerReading.Clients> ofThisLogin) {
        int named = ServerReading.Clients.total(
                ofThisLogin.filter(each -> each.application().equals(probes)).toList());
        return overrides("application_name") || (!route.mayPool() && named < open) ? "" : probes;
    }

    @Override
    public String toString() {
        return "ReadRequest";
    }
}
