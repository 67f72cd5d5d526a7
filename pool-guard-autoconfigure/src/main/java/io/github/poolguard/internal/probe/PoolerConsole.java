package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariConfig;
import io.github.poolguard.internal.database.JdbcUrls;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Filter;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The way in to the console of the PgBouncer that a pool connects through. */
public final class PoolerConsole {

    private static final Pattern URL_PARTS = Pattern.compile("postgresql://([^/?]*)/?([^?]*)\\??(.*)");
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql.jdbc.PgConnection");
    private static final Set<Thread> CONNECTING = new HashSet<>();
    private static @Nullable Filter usualFilter;

    private final String username;
    private final String password;

    public PoolerConsole(String username, String password) {
        this.username = username;
        this.password = password;
    }

    Login login(HikariConfig pool) {
        return new Login(List.of("console", username), password, () -> open(pool));
    }

    private Connection open(HikariConfig pool) throws SQLException {
        Matcher url = parts(pool);
        Properties properties = new Properties();
        Properties ofPool = new Properties();
        ofPool.putAll(pool.getDataSourceProperties());
        ofPool.putAll(parameters(url));
        ofPool.stringPropertyNames().stream()
                .filter(name -> name.startsWith("ssl"))
                .forEach(name -> properties.put(name, ofPool.getProperty(name)));
        // The console knows only the simple protocol, and rejects a SET that the driver skips when "replication" has
        // any value.
        properties.setProperty("preferQueryMode", "simple");
        properties.setProperty("replication", "false");
        hush(true);
        try {
            return new DriverSettings("jdbc:postgresql://" + url.group(1) + "/pgbouncer", null, properties)
                    .withTimeouts()
                    .getConnection(username, password);
        } finally {
            hush(false);
        }
    }

    /** The database name that the pool asks the pooler for. */
    static String database(HikariConfig pool) {
        String name = URLDecoder.decode(parts(pool).group(2), StandardCharsets.UTF_8);
        return name.isEmpty() ? user(pool) : name;
    }

    static String user(HikariConfig pool) {
        return parameters(parts(pool))
                .getOrDefault(
                        "user",
                        Objects.requireNonNullElse(
                                pool.getUsername(),
                                pool.getDataSourceProperties().getProperty("user", "")));
    }

    private static Matcher parts(HikariConfig pool) {
        Matcher url = URL_PARTS.matcher(JdbcUrls.of(pool));
        if (!url.find()) {
            throw new IllegalArgumentException("The pool's URL names no host");
        }
        return url;
    }

    private static Map<String, String> parameters(Matcher url) {
        return Arrays.stream(url.group(3).split("&", -1))
                .map(parameter -> parameter.split("=", 2))
                .collect(Collectors.toMap(
                        pair -> pair[0],
                        pair -> pair.length < 2 ? "" : URLDecoder.decode(pair[1], StandardCharsets.UTF_8),
                        (first, last) -> last));
    }

    /** The driver takes PgBouncer's version for an ancient server's, and would warn of it on every probe. */
    private static synchronized void hush(boolean on) {
        if (on && CONNECTING.isEmpty()) {
            Filter usual = DRIVER_LOG.getFilter();
            usualFilter = usual;
            DRIVER_LOG.setFilter(entry -> !isConnecting() && (usual == null || usual.isLoggable(entry)));
        }
        if (on) {
            CONNECTING.add(Thread.currentThread());
        } else if (CONNECTING.remove(Thread.currentThread()) && CONNECTING.isEmpty()) {
            DRIVER_LOG.setFilter(usualFilter);
        }
    }

    private static synchronized boolean isConnecting() {
        return CONNECTING.contains(Thread.currentThread());
    }
}
