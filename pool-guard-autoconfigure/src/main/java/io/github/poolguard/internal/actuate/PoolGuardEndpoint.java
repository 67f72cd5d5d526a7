package io.github.poolguard.internal.actuate;

import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** The report, wherever the application chooses to expose it. */
@Endpoint(id = "poolguard")
public class PoolGuardEndpoint {

    private final PoolGuard guard;

    public PoolGuardEndpoint(PoolGuard guard) {
        this.guard = guard;
    }

    @ReadOperation
    public Report report() {
        return guard.report();
    }
}
