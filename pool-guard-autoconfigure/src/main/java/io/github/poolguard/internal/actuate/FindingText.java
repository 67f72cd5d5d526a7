package io.github.poolguard.internal.actuate;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.support.Words;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A finding's particulars as lines of text, for the log and for a failed test. */
public final class FindingText {

    private FindingText() {}

    /** Each line is indented, and has a line break before it. */
    public static String details(Finding finding) {
        StringBuilder text = new StringBuilder();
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

        return text.toString();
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
            return list.stream().map(FindingText::inWords).collect(Collectors.joining(", "));
        }
        return value instanceof Double number
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : value.toString();
    }
}
