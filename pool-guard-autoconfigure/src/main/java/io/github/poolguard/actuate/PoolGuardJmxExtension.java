package io.github.poolguard.actuate;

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
}
