package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.sizing.Figures;
import io.github.poolguard.tracking.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Finding}. */
final class Draft {

    static final String WORSE = "makes it worse";
    static final String HIDES = "only hides it";
    static final String NO_USE = "is of no use";

    private final String id;
    private final Severity severity;
    private final Map<String, Object> evidence = new LinkedHashMap<>();
    private final List<String> properties = new ArrayList<>();
    private final List<String> settingsInCode = new ArrayList<>();
    private @Nullable String pool;
    private @Nullable String prefix;
    private @Nullable String server;
    private @Nullable String culprit;
    private @Nullable Double connections;
    private @Nullable String largerPool;

    Draft(String id, Severity severity) {
        this.id = id;
        this.severity = severity;
    }

    Draft pool(String name, @Nullable String propertyPrefix) {
        pool = name;
        prefix = propertyPrefix;
        return this;
    }

    Draft server(String name) {
        server = name;
        return this;
    }

    Draft culprit(@Nullable Site site) {
        culprit = site == null ? null : site.culprit();
        return evidence("repositoryMethod", site == null ? null : site.repositoryMethod());
    }

    /** Marks the finding as a possible cause of pressure. */
    Draft accountsFor(double count, String whatALargerPoolDoes) {
        connections = Figures.round(count);
        largerPool = whatALargerPoolDoes;
        return this;
    }

    /** Unknown values are left out. */
    Draft evidence(String name, @Nullable Object value) {
        if (value instanceof Double number) {
            if (Double.isFinite(number)) {
                evidence.put(name, Figures.round(number));
            }
        } else if (value != null && !value.equals("") && !(value instanceof Collection<?> all && all.isEmpty())) {
            evidence.put(name, value);
        }
        return this;
    }

    Draft property(String name, Object value) {
        properties.add(name + "=" + value);
        return this;
    }

    /** Adds a Hikari setting to the fix: as a property if the pool is bound from properties, and else as a call. */
    Draft poolSetting(String name, long value) {
        if (prefix != null) {
            return property(prefix + "." + name, value);
        }
        String setter = Arrays.stream(name.split("-", -1))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining("", "set", "(" + value + ")"));
        settingsInCode.add(setter);
        return this;
    }

    Finding say(String summary, String advice) {
        String fix = Words.oneLine(
                settingsInCode.isEmpty()
                        ? advice
                        : advice + " Call " + String.join(" and ", settingsInCode) + " where the pool is built.");
        if (!properties.isEmpty()) {
            // The advice goes on a comment line of its own, since a comment after a value becomes part of the value.
            fix = "# " + fix + "\n" + String.join("\n", properties);
        }
        return new Finding(
                id,
                severity,
                pool,
                server,
                Words.oneLine(summary),
                Collections.unmodifiableMap(evidence),
                culprit,
                connections,
                largerPool,
                fix);
    }
}
