package io.github.poolguard.internal.work;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The names of requests and tasks. They come from the application's code, and never from what a client sends. */
public final class WorkNames {

    /** Stands for the units that there is no room to list. */
    public static final String OTHERS = "(others)";

    private static final Set<String> HTTP_METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE");

    /** A route, or the threads on which reactive and gRPC servers answer calls. */
    private static final Pattern SERVES_CALLERS = Pattern.compile(
            "[A-Z]+ [/(*A-Z]|boundedElastic|loomBoundedElastic|reactor-|grpc-|http-|https-|qtp|XNIO|tomcat-|DefaultDispatcher");

    /** A health check is no user. */
    private static final Pattern HEALTH_CHECK = Pattern.compile("/health\\b");

    private WorkNames() {}

    /** Whether somebody outside waits for this unit of work, as nobody does for a job. */
    public static boolean servesCallers(String name) {
        return SERVES_CALLERS.matcher(name).lookingAt()
                && !(name.contains("/health") && HEALTH_CHECK.matcher(name).find());
    }

    static String request(String httpMethod, @Nullable Object pattern) {
        String route = pattern == null ? "(no route)" : pattern.toString();
        return (HTTP_METHODS.contains(httpMethod) ? httpMethod : "OTHER") + " " + (route.isEmpty() ? "/" : route);
    }

    static String method(String type, String method) {
        return ClassUtils.getShortName(type) + "." + method;
    }
}
