package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.Contention;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.Nanos;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the probe has seen of a pool's server. Times are on the tracker's clock.
 *
 * @param readable whether Pool Guard can read this kind of server
 * @param readings the latest that succeeded: one, or one for each server that the pool is spread over
 * @param pooler the latest attempt's reading of PgBouncer's console
 * @param refusal why the latest attempt could not connect
 * @param problem why the latest attempt gave no reading, or only part of one
 * @param whyBlind why the server's sessions cannot be seen, if waiting will not help
 */
public record ServerView(
        boolean readable,
        List<ServerReading> readings,
        long readAt,
        @Nullable PoolerReading pooler,
        @Nullable Refusal refusal,
        @Nullable String problem,
        @Nullable String whyBlind,
        long triedAt) {

    private static final String OTHER_KIND = "Pool Guard cannot read this kind of database";

    public static final ServerView UNREADABLE =
            new ServerView(false, List.of(), 0, null, null, OTHER_KIND, OTHER_KIND, 0);

    public static final ServerView PENDING =
            new ServerView(true, List.of(), 0, null, null, "the server has not been read yet", null, 0);

    public @Nullable ServerReading reading() {
        return readings.isEmpty() ? null : readings.get(0);
    }

    /** The same, for one of the servers. */
    public ServerView only(ServerReading one) {
        return new ServerView(readable, List.of(one), readAt, pooler, refusal, problem, whyBlind, triedAt);
    }

    /** Empty unless every server has shown it. */
    public Optional<Contention> contention() {
        return readings.stream().anyMatch(each -> each.contention() == null)
                ? Optional.empty()
                : readings.stream()
                        .map(each -> Objects.requireNonNull(each.contention()))
                        .reduce(Contention::and);
    }

    public double readingAge(long now) {
        return Nanos.toSeconds(Math.max(0, now - readAt));
    }

    /** Whether a look at the server's sessions is worth waiting for. */
    public boolean showsSessions() {
        return whyBlind == null;
    }

    /** Whether a proxy or pooler has been seen on the way. */
    public boolean hasSeenProxy() {
        return pooler != null || (refusal != null && refusal.isFromAPooler()) || goes(ServerReading.Route.PROXIED);
    }

    /** Whether there is one, or may be. */
    public boolean proxied() {
        return hasSeenProxy() || goes(ServerReading.Route.UNKNOWN);
    }

    /** Whether the ids that the driver has are those by which the server lists sessions. */
    public boolean sharesSessionIds() {
        return pooler == null && goes(ServerReading.Route.DIRECT);
    }

    private boolean goes(ServerReading.Route route) {
        return readings.stream().anyMatch(each -> each.route() == route);
    }

    boolean refusedAtALimit() {
        return refusal != null && refusal.isLimit();
    }

    public boolean pending() {
        return readable && triedAt == 0;
    }
}
