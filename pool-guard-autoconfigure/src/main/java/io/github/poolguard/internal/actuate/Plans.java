package io.github.poolguard.internal.actuate;

import io.github.poolguard.PlanRequest;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.StringUtils;

/** Reads a plan's parameters from text, since the actuator's own conversion errors do not name the parameter. */
final class Plans {

    /** No valid value is longer, and parsing a huge number is slow. */
    private static final int MAX_LENGTH = 40;

    /** The body of a 400. */
    record Refusal(String parameter, String message) implements OperationResponseBody {}

    private Plans() {}

    static PlanRequest request(
            @Nullable String pool,
            @Nullable String poolSize,
            @Nullable String load,
            @Nullable String rate,
            @Nullable String hold,
            @Nullable String replicas,
            @Nullable String shards,
            @Nullable String maxConnections) {
        Function<String, Double> decimal = text -> new BigDecimal(text).doubleValue();
        return new PlanRequest(
                StringUtils.hasText(pool) ? pool : null,
                parse("poolSize", poolSize, Integer::valueOf),
                parse("load", load, decimal),
                parse("rate", rate, decimal),
                parse("hold", hold, DurationStyle::detectAndParse),
                parse("replicas", replicas, Integer::valueOf),
                parse("shards", shards, Integer::valueOf),
                parse("maxConnections", maxConnections, Integer::valueOf));
    }

    /** An empty value is no value, as that is what a form sends. */
    private static <T> @Nullable T parse(String parameter, @Nullable String text, Function<String, T> parser) {
        if (text == null || text.isBlank()) {
            return null;
        }
        if (text.length() > MAX_LENGTH) {
            throw new PlanRequest.Invalid(parameter);
        }
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException malformed) {
            throw new PlanRequest.Invalid(parameter);
        }
    }
}
