package io.github.poolguard.internal.actuate;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.internal.support.Words;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * One event of the log.
 *
 * @param headline one line that stands by itself
 * @param detail further lines
 * @param fields for a structured log
 */
record LogEntry(boolean warning, String headline, String detail, Map<String, String> fields) {

    private static final Log LOG = LogFactory.getLog(PoolGuard.class);

    static LogEntry of(String event, boolean warning, String headline) {
        return new LogEntry(warning, Words.oneLine(headline), "", Map.of("event", event));
    }

    LogEntry with(String field, @Nullable Object value) {
        Map<String, String> more = new LinkedHashMap<>(fields);
        more.compute(field, (name, old) -> value == null ? null : Words.oneLine(value.toString()));
        return new LogEntry(warning, headline, detail, more);
    }

    /** Adds the fields of the finding that the headline tells of. */
    LogEntry naming(Finding finding) {
        return with("pool", finding.pool())
                .with("finding", finding.id())
                .with("culprit", finding.culprit())
                .with("work", finding.work())
                .with("traceId", finding.traceId());
    }

    /** Adds its evidence, path and fix too. */
    LogEntry explaining(Finding finding) {
        StringBuilder text = new StringBuilder(detail);
        BiConsumer<String, @Nullable String> line = (label, value) -> {
            if (value != null && !value.isEmpty()) {
                text.append("\n    ").append(label).append(Words.oneLine(value));
            }
        };
        line.accept("Culprit: ", finding.culprit());
        line.accept(
                "Path: ",
                finding.path() == null || finding.path().size() < 2 ? null : String.join(" > ", finding.path()));
        line.accept(
                "Work: ",
                finding.work() == null || finding.traceId() == null
                        ? finding.work()
                        : finding.work() + ", trace " + finding.traceId());
        line.accept("Evidence: ", inWords(finding.evidence(), "; "));
        line.accept("A larger pool ", finding.largerPool() == null ? null : finding.largerPool() + ".");
        text.append("\n    Fix:");
        finding.fix().lines().forEach(each -> line.accept("  ", each));
        return new LogEntry(warning, headline, text.toString(), fields).naming(finding);
    }

    LogEntry and(String line) {
        return new LogEntry(warning, headline, detail + "\n  " + Words.oneLine(line), fields);
    }

    private static String inWords(Map<?, ?> values, String separator) {
        return values.entrySet().stream()
                .map(each ->
                        each.getKey().toString().replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT) + ": "
                                + inWords(each.getValue()))
                .collect(Collectors.joining(separator));
    }

    private static String inWords(Object value) {
        if (value instanceof Map<?, ?> map) {
            return "(" + inWords(map, ", ") + ")";
        }
        if (value instanceof List<?> list) {
            return list.stream().map(LogEntry::inWords).collect(Collectors.joining(", "));
        }
        return value instanceof Double number
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : value.toString();
    }

    /** Boot's structured formats take the MDC as fields, with Logback and with Log4j. */
    void write() {
        fields.forEach((name, value) -> MDC.put("poolguard." + name, value));
        try {
            if (warning) {
                LOG.warn(headline + detail);
            } else {
                LOG.info(headline + detail);
            }
        } finally {
            fields.keySet().forEach(name -> MDC.remove("poolguard." + name));
        }
    }
}
