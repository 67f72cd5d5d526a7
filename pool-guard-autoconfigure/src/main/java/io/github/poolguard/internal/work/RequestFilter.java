package io.github.poolguard.internal.work;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.MappingMatch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.core.Ordered;

/** Marks where servlet requests begin and end, which tells a leak from a slow request. */
public final class RequestFilter implements Filter {

    private static final String SUSPENDED = RequestFilter.class.getName() + ".suspended";

    private RequestFilter() {}

    public static FilterRegistrationBean<RequestFilter> registration() {
        return firstInTheChain(new RequestFilter());
    }

    /** On a request's first dispatch, on each that resumes it, and on that to an error page. */
    public static <F extends Filter> FilterRegistrationBean<F> firstInTheChain(F filter) {
        FilterRegistrationBean<F> registration = new FilterRegistrationBean<>(filter);
        registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR);
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return registration;
    }

    @Override
    public void doFilter(ServletRequest http, ServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Work request = http.getAttribute(SUSPENDED) instanceof Work resumed && !resumed.ended() ? resumed : begin(http);
        request.suspended(false);
        Work earlier = Work.mark(request);
        try {
            chain.doFilter(http, response);
        } finally {
            Work.mark(earlier);
            if (!suspend(http, request)) {
                request.end();
            }
        }
    }

    /** Until Spring MVC has found the route, and where it is not in use, the servlet's own pattern names the request. */
    private static Work begin(ServletRequest request) {
        String method = request instanceof HttpServletRequest http ? String.valueOf(http.getMethod()) : "";
        String pattern = request instanceof HttpServletRequest http ? servletPattern(http) : null;
        return new Work(Work.Kind.REQUEST, () -> WorkNames.request(method, pattern));
    }

    private static @Nullable String servletPattern(HttpServletRequest http) {
        HttpServletMapping mapping = http.getHttpServletMapping();
        MappingMatch match = mapping == null ? null : mapping.getMappingMatch();
        return match == null || match == MappingMatch.DEFAULT ? null : mapping.getPattern();
    }

    private static boolean suspend(ServletRequest http, Work request) {
        try {
            if (http.isAsyncStarted()) {
                request.suspended(true);
                http.setAttribute(SUSPENDED, request);
                http.getAsyncContext().addListener(new Completion(request));
                return true;
            }
            return false;
        } catch (IllegalStateException completedMeanwhile) {
            return false;
        }
    }

    private record Completion(Work request) implements AsyncListener {

        @Override
        public void onComplete(AsyncEvent event) {
            request.end();
        }

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}
