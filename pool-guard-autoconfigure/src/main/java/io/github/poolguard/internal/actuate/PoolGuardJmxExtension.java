package io.github.poolguard.internal.actuate;

import io.github.poolguard.Plan;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.jmx.annotation.EndpointJmxExtension;

/** The deeper operations, for JMX. */
@EndpointJmxExtension(endpoint = PoolGuardEndpoint.class)
public class PoolGuardJmxExtension {

    private final PoolGuard guard;

    public PoolGuardJmxExtension(PoolGuard guard) {
        this.guard = guard;
    }

    @ReadOperation
    public @Nullable PoolDetail pool(String name) {
        return guard.pool(name).orElse(null);
    }

    @ReadOperation
    @SuppressWarnings({"deprecation", "MultipleNullnessAnnotations"
    }) // Boot 3.5 knows a parameter as optional only by Spring's own annotation.
    public Plan plan(
            @org.springframework.lang.Nullable @Nullable String pool,
            @org.springframework.lang.Nullable @Nullable String poolSize,
            @org.springframework.lang.Nullable @Nullable String load,
            @org.springframework.lang.Nullable @Nullable String rate,
            @org.springframework.lang.Nullable @Nullable String hold,
            @org.springframework.lang.Nullable @Nullable String replicas,
            @org.springframework.lang.Nullable @Nullable String shards,
            @org.springframework.lang.Nullable @Nullable String maxConnections) {
        return guard.plan(Plans.request(pool, poolSize, load, rate, hold, replicas, shards, maxConnections));
    }
}
