package io.github.poolguard.spring;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.web.filter.OncePerRequestFilter;

/** Marks where servlet requests begin and end, which tells a leak from a slow request. */
public final class RequestFilter extends OncePerRequestFilter implements Ordered {

    private static final String SUSPENDED = RequestFilter.class.getName() + ".suspended";

    private final Requests requests;

    public RequestFilter(Requests requests) {
        this.requests = requests;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest http, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Requests.Request request =
                http.getAttribute(SUSPENDED) instanceof Requests.Request resumed ? resumed : new Requests.Request();
        Requests.Request outer = requests.current();
        request.suspended = false;
        requests.serve(request);
        try {
            chain.doFilter(http, response);
        } finally {
            requests.serve(outer);
            if (!suspend(http, request)) {
                request.ended = true;
            }
        }
    }

    private static boolean suspend(HttpServletRequest http, Requests.Request request) {
        try {
            if (http.isAsyncStarted()) {
                request.suspended = true;
                http.setAttribute(SUSPENDED, request);
                http.getAsyncContext().addListener(new Completion(request));
                return true;
            }
            return false;
        } catch (IllegalStateException completedMeanwhile) {
            return false;
        }
    }

    private record Completion(Requests.Request request) implements AsyncListener {

        @Override
        public void onComplete(AsyncEvent event) {
            request.ended = true;
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
