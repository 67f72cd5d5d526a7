package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that Pool Guard has concluded, with its grounds.
 *
 * @param id the kind of finding; see {@link FindingIds}
 * @param evidence the measurements behind it
 * @param culprit the application method that holds the connections, with the line in it where the time goes
 * @param path the application's frames from the entry point to where the time goes; at most eight
 * @param work the route, task or listener that the culprit ran for
 * @param traceId of a request or task that holds a connection there now, if the application traces
 * @param connections how many connections it accounts for
 * @param largerPool what a larger pool would do about it
 * @param fix what to do; one that sets properties is a valid {@code .properties} file, and one that starts with {@code --} is SQL
 * @param accepted true if {@code poolguard.ignore} names it, and otherwise absent
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Finding(
        String id,
        Severity severity,
        @Nullable String pool,
        @Nullable String server,
        String summary,
        Map<String, Object> evidence,
        @Nullable String culprit,
        @Nullable List<String> path,
        @Nullable String work,
        @Nullable String traceId,
        @Nullable Double connections,
        @Nullable String largerPool,
        String fix,
        @Nullable Boolean accepted) {

    /** The culprit without its file and line, as {@code poolguard.ignore} names it. */
    public @Nullable String culpritMethod() {
        return culprit == null ? null : culprit.split("\\(", 2)[0];
    }
}
