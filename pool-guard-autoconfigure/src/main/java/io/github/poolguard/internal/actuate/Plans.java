package io.github.poolguard.internal.actuate;

import io.github.poolguard.PlanRequest;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.StringUtils;

/** Reads a plan's parameters from text, since the actuator's own conversion errors do not name the parameter. */
final class Plans {

    /** No valid value is longer, and parsing a huge number is slow. */
    private static final int MAX_LENGTH = 40;

    private static final Pattern AMOUNT_AND_UNIT = Pattern.compile("(\\d*\\.?\\d+)\\s*([a-zA-Z]{0,2})");

    /** The body of a 400: the first mistake, and all of them by parameter. */
    record Refusal(String parameter, String message, Map<String, String> messages) implements OperationResponseBody {

        static Refusal of(PlanRequest.Invalid first) {
            Map<String, String> all = new LinkedHashMap<>();
            Stream.concat(Stream.of(first), Arrays.stream(first.getSuppressed()).map(PlanRequest.Invalid.class::cast))
                    .forEach(each -> all.put(each.parameter(), String.valueOf(each.getMessage())));
            return new Refusal(first.parameter(), String.valueOf(first.getMessage()), all);
        }
    }

    private Plans() {}

    /** Throws the first mistake, with any others as suppressed. */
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
        Map<String, PlanRequest.Invalid> wrong = new LinkedHashMap<>();
        // A request stops at its first mistake, so it is made again without that part.
        while (true) {
            try {
                PlanRequest request = new PlanRequest(
                        StringUtils.hasText(pool) ? pool : null,
                        parse("poolSize", poolSize, Integer::valueOf, wrong),
                        parse("load", load, decimal, wrong),
                        parse("rate", rate, decimal, wrong),
                        parse("hold", hold, Plans::duration, wrong),
                        parse("replicas", replicas, Integer::valueOf, wrong),
                        parse("shards", shards, Integer::valueOf, wrong),
                        parse("maxConnections", maxConnections, Integer::valueOf, wrong));
                if (wrong.isEmpty()) {
                    return request;
                }
                break;
            } catch (PlanRequest.Invalid mistake) {
                if (wrong.putIfAbsent(mistake.parameter(), mistake) != null) {
                    break;
                }
            }
        }
        PlanRequest.Invalid first = wrong.values().iterator().next();
        wrong.values().stream().skip(1).forEach(first::addSuppressed);
        throw first;
    }

    /** Boot's own forms, and those with a fraction or a space. */
    private static Duration duration(String text) {
        Matcher parts = AMOUNT_AND_UNIT.matcher(text);
        return parts.matches()
                ? Duration.ofNanos(Math.round(Double.parseDouble(parts.group(1))
                        * DurationStyle.SIMPLE.parse("1" + parts.group(2)).toNanos()))
                : DurationStyle.detectAndParse(text);
    }

    /** An empty value is no value, as that is what a form sends. */
    private static <T> @Nullable T parse(
            String parameter,
            @Nullable String text,
            Function<String, T> parser,
            Map<String, PlanRequest.Invalid> wrong) {
        if (wrong.containsKey(parameter) || text == null || text.isBlank()) {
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
