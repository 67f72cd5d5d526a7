package io.github.poolguard.internal.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.util.PropertyElf;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Finds the URL that a pool connects to. It can hold a password, so it is never shown. */
public final class JdbcUrls {

    private JdbcUrls() {}

    /** For a driver's own data source, the nearest to a URL that it gives. */
    public static String of(HikariConfig pool) {
        DataSource source = pool.getDataSource();
        if (source != null) {
            return ofDataSource(source);
        }
        String type = pool.getDataSourceClassName();
        if (type == null) {
            return Objects.requireNonNullElse(pool.getJdbcUrl(), "");
        }
        Properties settings = pool.getDataSourceProperties();
        Object url = settings.getOrDefault("url", settings.get("URL"));
        if (url != null) {
            return url.toString();
        }
        Map<String, String> text = properties(pool);
        String[] ports = text.getOrDefault("portNumbers", text.getOrDefault("portNumber", ""))
                .split(",", -1);
        String[] names = text.getOrDefault("serverNames", text.getOrDefault("serverName", "localhost"))
                .split(",", -1);
        String hosts = IntStream.range(0, names.length)
                .mapToObj(
                        i -> names[i].strip() + (i < ports.length && !ports[i].isBlank() ? ":" + ports[i].strip() : ""))
                .collect(Collectors.joining(","));
        return "jdbc:" + DatabaseKind.urlNameOf(type) + "://" + hosts + "/" + text.getOrDefault("databaseName", "");
    }

    /** The pool's properties for its driver, as text, and so without what a list has for brackets. They can hold a password too. */
    public static Map<String, String> properties(HikariConfig pool) {
        Map<String, String> text = new HashMap<>();
        pool.getDataSourceProperties()
                .forEach((name, value) -> text.put(
                        name.toString(),
                        Arrays.deepToString(new Object[] {value}).replaceAll("^\\[+|\\]+$", "")));
        return text;
    }

    /** Empty if the data source has no such property. */
    public static String ofDataSource(DataSource source) {
        return property(source, "URL", "url").orElse("");
    }

    /** The first of these bean properties that a data source has a value for. */
    public static Optional<String> property(DataSource source, String... names) {
        return Stream.of(names)
                .map(name -> PropertyElf.getProperty(name, source))
                .filter(Objects::nonNull)
                .findFirst()
                .map(Object::toString);
    }
}
