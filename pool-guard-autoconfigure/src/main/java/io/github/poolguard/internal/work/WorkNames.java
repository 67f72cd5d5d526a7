package io.github.poolguard.internal.work;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The names of requests and tasks. They come from the application's code, and never from what a client sends. */
public final class WorkNames {

    /** Stands for the units that there is no room to list. */
    public static final String OTHERS = "(others)";

    private static final Set<String> HTTP_METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE");

    private WorkNames() {}

    static String request(String httpMethod, @Nullable Object pattern) {
        String route = pattern == null ? "(no route)" : pattern.toString();
        return (HTTP_METHODS.contains(httpMethod) ? httpMethod : "OTHER") + " " + (route.isEmpty() ? "/" : route);
    }

    static String method(String type, String method) {
        return ClassUtils.getShortName(type) + "." + method;
    }
}
