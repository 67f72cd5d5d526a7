package io.github.poolguard.internal.work;

import java.util.Map;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Puts a request's name into the Reactor context, from which {@link WorkPropagation} takes it to the borrowing thread. */
public final class WebFluxRoutes implements WebFilter, Ordered {

    private static final String PATTERN = "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String method = exchange.getRequest().getMethod().name();
        Map<String, Object> attributes = exchange.getAttributes();
        Work request = Work.reactiveRequest(() -> WorkNames.request(method, attributes.get(PATTERN)));
        return chain.filter(exchange)
                .doFinally(_ -> request.end())
                .contextWrite(context -> context.put(WorkPropagation.KEY, request));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
