package io.github.poolguard.tracking;

import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a driver needs to connect, read from a pool or from its data source object. Holds a password, so it is never shown. */
record DriverSettings(String url, @Nullable String driverClass, Properties properties) {

    static final int TIMEOUT_SECONDS = 3;

    private static final Pattern URL_TIMEOUTS = Pattern.compile("(?<=[?&])(?:connect|socket|login)Timeout=[^&]*&?");

    /** These do nothing but hand their settings to a driver. */
    private static final Set<String> PLAIN_SOURCES = Set.of(
            "org.postgresql.ds.PGSimpleDataSource",
            "com.mysql.cj.jdbc.MysqlDataSource",
            "org.springframework.jdbc.datasource.DriverManagerDataSource",
            "org.springframework.jdbc.datasource.SimpleDriverDataSource");

    /** Whether the settings of such an object are all that there is to its connections. */
    static boolean describes(Class<?> source) {
        return PLAIN_SOURCES.contains(source.getName())
                || (source.getSuperclass() != null
                        && Arrays.stream(source.getDeclaredMethods())
                                .noneMatch(method -> method.getName().startsWith("getConnection"))
                        && describes(source.getSuperclass()));
    }

    static DriverSettings of(DataSource source) throws ReflectiveOperationException {
        String url = property(source, "URL", "url").orElse("");
        Properties properties = new Properties();
        if (PropertyElf.getProperty("connectionProperties", source) instanceof Properties springs) {
            properties.putAll(springs);
        }
        if (url.startsWith("jdbc:mysql")
                && Arrays.stream(source.getClass().getMethods())
                        .anyMatch(method -> method.getName().equals("exposeAsProperties"))) {
            properties.putAll((Properties)
                    source.getClass().getMethod("exposeAsProperties").invoke(source));
            // That class lets its URL win.
            properties.keySet().removeIf(name -> url.contains("?" + name + "=") || url.contains("&" + name + "="));
        }
        property(source, "user", "username").ifPresent(user -> properties.put("user", user));
        property(source, "password").ifPresent(password -> properties.put("password", password));
        Object driver = PropertyElf.getProperty("driver", source);
        return new DriverSettings(url, driver == null ? null : driver.getClass().getName(), properties);
    }

    /** The first of these bean properties that the object has a value for. */
    static Optional<String> property(Object bean, String... names) {
        return Stream.of(names)
                .map(name -> PropertyElf.getProperty(name, bean))
                .filter(Objects::nonNull)
                .findFirst()
                .map(Object::toString);
    }

    /** A source of connections with the probe's timeouts, whatever the application's own are. */
    DataSource withTimeouts(Dialect dialect) {
        Properties timed = new Properties();
        timed.putAll(properties);
        // The AWS wrapper takes milliseconds for every driver.
        boolean inSeconds = dialect == Dialect.POSTGRESQL && !url.contains(":aws-wrapper:");
        String timeout = Integer.toString(inSeconds ? TIMEOUT_SECONDS : TIMEOUT_SECONDS * 1000);
        timed.setProperty("connectTimeout", timeout);
        timed.setProperty("socketTimeout", timeout);
        if (dialect == Dialect.POSTGRESQL) {
            // Any other value makes the driver start a thread for each attempt.
            timed.setProperty("loginTimeout", "0");
        }
        ProbeSockets.offer(url, timed);
        // A timeout in the URL would win over ours.
        return new DriverDataSource(URL_TIMEOUTS.matcher(url).replaceAll(""), driverClass, timed, null, null);
    }

    @Override
    public String toString() {
        return "DriverSettings";
    }
}
