package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builds what a server would have said to the role and database "app". */
public final class Readings {

    private final String identity;
    private final List<ServerReading.Limit> limits = new ArrayList<>();
    private final List<ServerReading.Clients> clients = new ArrayList<>();
    private ServerReading.Route route = ServerReading.Route.DIRECT;
    private String application = "app";
    private boolean locksAccount;

    private Readings(String identity) {
        this.identity = identity;
    }

    public static Readings of(String identity, int maxConnections) {
        return new Readings(identity).limit(Budget.Scope.SERVER, null, maxConnections);
    }

    public Readings limit(Budget.Scope scope, String name, int maximum) {
        limits.add(new ServerReading.Limit(scope, name, maximum, 0));
        return this;
    }

    public Readings connected(int count) {
        clients.add(new ServerReading.Clients("app", "app", "app", "10.0.0." + clients.size(), "idle", count, 0));
        return this;
    }

    public Readings proxied() {
        return by(ServerReading.Route.PROXIED);
    }

    public Readings by(ServerReading.Route way) {
        route = way;
        return this;
    }

    public Readings named(String name) {
        application = name;
        return this;
    }

    public Readings beside(String name, String role, String database, int count) {
        clients.add(new ServerReading.Clients(name, role, database, "", "", count, 0));
        return this;
    }

    public Readings locksAccount() {
        locksAccount = true;
        return this;
    }

    public ServerReading build() {
        int connected = clients.stream().mapToInt(ServerReading.Clients::count).sum();
        return new ServerReading(
                identity,
                "18",
                "app",
                "app",
                application,
                route,
                limits,
                connected,
                clients,
                0,
                false,
                locksAccount,
                null,
                List.of(),
                Map.of(),
                List.of());
    }
}
