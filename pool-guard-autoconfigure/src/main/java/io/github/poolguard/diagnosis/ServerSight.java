package io.github.poolguard.diagnosis;

import io.github.poolguard.server.PoolerReading;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What the probe has seen of a pool's server. Times are on the tracker's clock.
 *
 * @param readable whether Pool Guard can read this kind of server
 * @param reading the latest that succeeded
 * @param pooler the latest attempt's reading of PgBouncer's console
 * @param refusal why the latest attempt could not connect
 * @param problem why the latest attempt gave no reading, or only part of one
 */
public record ServerSight(
        boolean readable,
        @Nullable ServerReading reading,
        long readAt,
        @Nullable PoolerReading pooler,
        @Nullable Refusal refusal,
        @Nullable String problem,
        long triedAt) {

    public static final ServerSight UNREADABLE =
            new ServerSight(false, null, 0, null, null, "Pool Guard cannot read this kind of database", 0);
    public static final ServerSight PENDING =
            new ServerSight(true, null, 0, null, null, "the server has not been read yet", 0);

    public double readingAge(long now) {
        return (double) Math.max(0, now - readAt) / 1e9;
    }

    public boolean proxied() {
        return pooler != null || (reading != null && reading.proxied());
    }

    public boolean pending() {
        return readable && triedAt == 0;
    }
}
