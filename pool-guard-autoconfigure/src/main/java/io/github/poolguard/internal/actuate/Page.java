package io.github.poolguard.internal.actuate;

import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.json.JsonWriter;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.util.HtmlUtils;

/** The report as one HTML file, with its data, styles and scripts inside, so that a saved copy is whole. */
final class Page {

    static final String FOLDER = "io/github/poolguard/internal/actuate/page/";

    /** Keeps the page at a few megabytes. */
    private static final int MAX_DETAILS = 100;

    private static final Pattern SLOT = Pattern.compile("\\{\\{([\\w./]+)}}");

    /** The JVM builds these anew on each call, and a page has thousands of records. */
    private static final Map<Class<?>, RecordComponent[]> COMPONENTS = new ConcurrentHashMap<>();

    private final PoolGuard guard;

    Page(PoolGuard guard) {
        this.guard = guard;
    }

    String render() {
        Report report = guard.report();
        List<PoolDetail> details = report.pools().entrySet().stream()
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparing(PoolReport::risk).reversed()))
                .limit(MAX_DETAILS)
                .flatMap(pool -> guard.pool(pool.getKey()).stream())
                .toList();
        // Inside a script element only "<" can end the data, and JSON has another way to write it.
        String data = JsonWriter.standard()
                .writeToString(plain(Map.of("report", report, "details", details)))
                .replace("<", "\\u003c");
        // One pass, so that users' text is never taken for a slot.
        return SLOT.matcher(read("page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(
                        switch (slot.group(1)) {
                            case "data" -> data;
                            case "summary" -> HtmlUtils.htmlEscape(report.summary());
                            default -> read(slot.group(1));
                        }));
    }

    /** Boot's own JSON writer is the one that every supported version has, and it knows maps but not records. */
    private static Object plain(Object value) {
        Map<Object, Object> members = new LinkedHashMap<>();
        if (value instanceof Record) {
            for (RecordComponent component : COMPONENTS.computeIfAbsent(value.getClass(), Class::getRecordComponents)) {
                Optional.ofNullable(ReflectionUtils.invokeMethod(component.getAccessor(), value))
                        .ifPresent(member -> members.put(component.getName(), plain(member)));
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((name, member) -> members.put(name, plain(member)));
        } else {
            return value instanceof List<?> list
                    ? list.stream().map(Page::plain).toList()
                    : value;
        }
        return members;
    }

    private static String read(String name) {
        try {
            return new ClassPathResource(FOLDER + name, Page.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
