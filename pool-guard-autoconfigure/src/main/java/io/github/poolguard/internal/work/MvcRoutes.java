package io.github.poolguard.internal.work;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.function.HandlerFunction;

/** Names a request after the route that Spring MVC has found for it, and follows it into a {@code Callable}. */
public final class MvcRoutes implements HandlerInterceptor {

    @Override
    public boolean preHandle(HttpServletRequest http, HttpServletResponse response, Object handler) {
        Work request = Work.current();
        if (request == null || request.kind() != Work.Kind.REQUEST) {
            return true;
        }
        // A forward or an include is still the route that the client asked for.
        if (http.getDispatcherType() == DispatcherType.REQUEST || http.getDispatcherType() == DispatcherType.ERROR) {
            String method = String.valueOf(http.getMethod());
            Object route = route(http, handler);
            request.rename(() -> WorkNames.request(method, route));
        }
        WebAsyncUtils.getAsyncManager(http).registerCallableInterceptor(MvcRoutes.class, new CallablePart(request));
        return true;
    }

    /** For a catch-all handler Spring gives the raw path as the pattern, so such a handler goes by its class. */
    private static Object route(HttpServletRequest http, Object handler) {
        Object pattern = http.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
        boolean declared = handler instanceof HandlerMethod || handler instanceof HandlerFunction;
        return pattern != null
                        && (declared
                                || !pattern.equals(
                                        http.getAttribute(HandlerMapping.PATH_WITHIN_HANDLER_MAPPING_ATTRIBUTE)))
                ? pattern
                : ClassUtils.getShortName(handler.getClass());
    }

    private static final class CallablePart implements CallableProcessingInterceptor {

        private final Work request;
        private @Nullable Work earlier;

        CallablePart(Work request) {
            this.request = request;
        }

        @Override
        public <T> void preProcess(NativeWebRequest http, Callable<T> task) {
            earlier = Work.mark(request.part());
        }

        @Override
        public <T> void postProcess(NativeWebRequest http, Callable<T> task, @Nullable Object result) {
            Work.endCurrent(earlier);
        }
    }
}
