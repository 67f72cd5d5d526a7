package io.github.poolguard.internal.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds advice that can be pasted. Advice that sets properties is a valid {@code .properties} file. */
public final class Fix {

    private final List<String> properties = new ArrayList<>();
    private final List<String> setters = new ArrayList<>();
    private @Nullable String statement;

    public Fix property(String name, Object value) {
        properties.add(name + "=" + value);
        return this;
    }

    /** Adds a Hikari setting: as a property if the pool is bound from properties, and else as a call. */
    public Fix poolSetting(@Nullable String propertyPrefix, String name, long value) {
        if (propertyPrefix != null) {
            return property(propertyPrefix + "." + name, value);
        }
        setters.add(Arrays.stream(name.split("-", -1))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining("", "set", "(" + value + ")")));
        return this;
    }

    /** Adds a property of the driver, in the same two ways. */
    public Fix driverSetting(@Nullable String propertyPrefix, String name, String value) {
        if (propertyPrefix != null) {
            return property(propertyPrefix + ".data-source-properties." + name, value);
        }
        setters.add("addDataSourceProperty(\"" + name + "\", \"" + value + "\")");
        return this;
    }

    /** Makes the advice an SQL script, to be run by an administrator. */
    public Fix statement(String sql) {
        statement = Words.oneLine(sql);
        return this;
    }

    public String text(String advice) {
        String line = Words.oneLine(
                setters.isEmpty()
                        ? advice
                        : advice + " Call " + String.join(" and ", setters) + " where the pool is built.");
        if (statement != null) {
            return "-- " + line + "\n" + statement;
        }
        // The advice goes on a comment line of its own, since a comment after a value becomes part of the value.
        return properties.isEmpty() ? line : "# " + line + "\n" + String.join("\n", properties);
    }
}
