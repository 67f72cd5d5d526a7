package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.JdbcUrls;
import java.util.Arrays;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a driver needs to connect, read from a pool or from its data source object. Holds a password, so it is never shown. */
record DriverSettings(String url, @Nullable String driverClass, Properties properties) {

    private static final Pattern URL_TIMEOUTS = Pattern.compile("(?<=[?&])(?:connect|socket|login)Timeout=[^&]*&?");

    /** These do nothing but hand their settings to a driver. */
    private static final Set<String> PLAIN_SOURCES = Stream.concat(
                    DatabaseKind.plainDataSources(),
                    Stream.of(
                            "org.springframework.jdbc.datasource.DriverManagerDataSource",
                            "org.springframework.jdbc.datasource.SimpleDriverDataSource"))
            .collect(Collectors.toSet());

    /** Whether the settings of such an object are all that there is to its connections. */
    static boolean describes(Class<?> source) {
        return PLAIN_SOURCES.contains(source.getName())
                || (source.getSuperclass() != null
                        && Arrays.stream(source.getDeclaredMethods())
                                .noneMatch(method -> method.getName().startsWith("getConnection"))
                        && describes(source.getSuperclass()));
    }

    static DriverSettings of(DataSource source) throws ReflectiveOperationException {
        String url = JdbcUrls.ofDataSource(source);
        Properties properties = new Properties();
        if (PropertyElf.getProperty("connectionProperties", source) instanceof Properties springs) {
            properties.putAll(springs);
        }
        properties.putAll(DatabaseKind.of(url).settingsBesideUrl(source, url));
        JdbcUrls.property(source, "user", "username").ifPresent(user -> properties.put("user", user));
        JdbcUrls.property(source, "password").ifPresent(password -> properties.put("password", password));
        Object driver = PropertyElf.getProperty("driver", source);
        return new DriverSettings(url, driver == null ? null : driver.getClass().getName(), properties);
    }

    /** A source of connections with the probe's timeouts, whatever the application's own are. */
    DataSource withTimeouts() {
        Properties timed = new Properties();
        timed.putAll(properties);
        timed.putAll(DatabaseKind.of(url).timeouts(url, SideConnections.TIMEOUT));
        ProbeSockets.offer(url, timed);
        // A timeout in the URL would win over ours.
        return new DriverDataSource(URL_TIMEOUTS.matcher(url).replaceAll(""), driverClass, timed, null, null);
    }

    @Override
    public String toString() {
        return "DriverSettings";
    }
}
