package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.support.Nanos;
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
public record ServerView(
        boolean readable,
        @Nullable ServerReading reading,
        long readAt,
        @Nullable PoolerReading pooler,
        @Nullable Refusal refusal,
        @Nullable String problem,
        long triedAt) {

    public static final ServerView UNREADABLE =
            new ServerView(false, null, 0, null, null, "Pool Guard cannot read this kind of database", 0);
    public static final ServerView PENDING =
            new ServerView(true, null, 0, null, null, "the server has not been read yet", 0);

    public double readingAge(long now) {
        return Nanos.toSeconds(Math.max(0, now - readAt));
    }

    public boolean proxied() {
        return pooler != null || (reading != null && reading.proxied());
    }

    boolean refusedAtALimit() {
        return refusal != null && refusal.isLimit();
    }

    public boolean pending() {
        return readable && triedAt == 0;
    }
}
