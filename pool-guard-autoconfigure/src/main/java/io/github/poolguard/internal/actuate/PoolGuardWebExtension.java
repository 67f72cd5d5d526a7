package io.github.poolguard.internal.actuate;

import io.github.poolguard.PlanRequest;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** The page and the deeper operations, for HTTP. A selector matches any word, so each is checked. */
@EndpointWebExtension(endpoint = PoolGuardEndpoint.class)
public class PoolGuardWebExtension {

    private final PoolGuard guard;

    public PoolGuardWebExtension(PoolGuard guard) {
        this.guard = guard;
    }

    @ReadOperation(produces = "text/html;charset=UTF-8")
    public String page() {
        return new Page(guard).render();
    }

    @ReadOperation
    public WebEndpointResponse<PoolDetail> pool(@Selector String section, @Selector String name) {
        return guard.pool(name)
                .filter(detail -> section.equals("pools"))
                .map(WebEndpointResponse::new)
                .orElseGet(() -> new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND));
    }

    @ReadOperation
    @SuppressWarnings({"deprecation", "MultipleNullnessAnnotations"
    }) // Boot 3.5 knows a parameter as optional only by Spring's own annotation.
    public WebEndpointResponse<OperationResponseBody> plan(
            @Selector String section,
            @org.springframework.lang.Nullable @Nullable String pool,
            @org.springframework.lang.Nullable @Nullable String poolSize,
            @org.springframework.lang.Nullable @Nullable String load,
            @org.springframework.lang.Nullable @Nullable String rate,
            @org.springframework.lang.Nullable @Nullable String hold,
            @org.springframework.lang.Nullable @Nullable String replicas,
            @org.springframework.lang.Nullable @Nullable String shards,
            @org.springframework.lang.Nullable @Nullable String maxConnections) {
        if (!section.equals("plan")) {
            return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
        }
        try {
            return new WebEndpointResponse<>(
                    guard.plan(Plans.request(pool, poolSize, load, rate, hold, replicas, shards, maxConnections)));
        } catch (PlanRequest.Invalid e) {
            return new WebEndpointResponse<>(Plans.Refusal.of(e), WebEndpointResponse.STATUS_BAD_REQUEST);
        }
    }
}
