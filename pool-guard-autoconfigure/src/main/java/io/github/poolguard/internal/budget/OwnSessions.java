package io.github.poolguard.internal.budget;

import io.github.poolguard.internal.database.ConnectionTag;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the sessions of this application's instances, for one login, from those of other clients. */
record OwnSessions(String role, String database, String application, boolean orUnnamed)
        implements Predicate<ServerReading.Clients> {

    /** What tells one pod or process from the next: all from the first part with a digit in it. */
    private static final Pattern INSTANCE = Pattern.compile("^\\p{XDigit}{8,}.*|[-_@:./ ][a-zA-Z]*+\\d.*");

    static OwnSessions onServer(ServerReading reading) {
        return new OwnSessions(reading.role(), reading.database(), reading.application(), false);
    }

    static OwnSessions atPooler(PoolerReading pooler, @Nullable ServerReading reading) {
        // PgBouncer learns a name only when it changes on a server connection, and so lacks many.
        return new OwnSessions(pooler.user(), pooler.database(), reading == null ? "" : reading.application(), true);
    }

    @Override
    public boolean test(ServerReading.Clients clients) {
        return clients.role().equals(role)
                && clients.database().equals(database)
                && (application.isEmpty()
                        || (orUnnamed && clients.application().isEmpty())
                        || family(clients.application()).equals(family(application)));
    }

    private static String family(String name) {
        return ConnectionTag.family(name).orElseGet(() -> INSTANCE.matcher(name).replaceFirst("*"));
    }
}
