package io.github.poolguard.internal.actuate;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.internal.support.Words;
import java.util.LinkedHashMap;
import java.util.Map;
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
        return new LogEntry(warning, headline, detail + FindingText.details(finding), fields).naming(finding);
    }

    LogEntry and(String line) {
        return new LogEntry(warning, headline, detail + "\n  " + Words.oneLine(line), fields);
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
