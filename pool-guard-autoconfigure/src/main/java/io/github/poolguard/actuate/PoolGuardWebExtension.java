package io.github.poolguard.actuate;

import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** The deeper operations, for HTTP. A selector matches any word, so each is checked. */
@EndpointWebExtension(endpoint = PoolGuardEndpoint.class)
public class PoolGuardWebExtension {

    private final PoolGuard guard;

    public PoolGuardWebExtension(PoolGuard guard) {
        this.guard = guard;
    }

    @ReadOperation
    public WebEndpointResponse<PoolDetail> pool(@Selector String section, @Selector String name) {
        return guard.pool(name)
                .filter(detail -> section.equals("pools"))
                .map(WebEndpointResponse::new)
                .orElseGet(() -> new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND));
    }
}
