package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.snapshot.WorkUsage;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notices that a request for Pool Guard's own endpoint has borrowed from a pool, as a login from the database does. Not thread-safe. */
public final class EndpointBorrows {

    private static final Pattern ENDPOINT = Pattern.compile("GET .*/poolguard(/.*)?");

    /** It stands once seen, since the set-up does. */
    private @Nullable Finding found;

    public Optional<Finding> find(PoolFacts c) {
        if (found == null) {
            found = c.pool().latest().work().stream()
                    .map(WorkUsage::name)
                    .filter(name -> name.contains("/poolguard")
                            && ENDPOINT.matcher(name).matches())
                    .findFirst()
                    .map(route -> describe(c, route))
                    .orElse(null);
        }
        return Optional.ofNullable(found);
    }

    private static Finding describe(PoolFacts c, String route) {
        return c.finding(FindingKind.ENDPOINT_NEEDS_POOL, Severity.WARNING)
                .evidence("route", route)
                .say(
                        "A request for Pool Guard's own endpoint borrowed from pool '" + c.name()
                                + "', so the endpoint will not answer when that pool is empty; give it a login that needs no database.",
                        "The usual borrower is Spring Security looking up the user, or a session store. A management port does not help."
                                + " Give the actuator a stateless SecurityFilterChain of its own, with a user that is kept in memory.");
    }
}
