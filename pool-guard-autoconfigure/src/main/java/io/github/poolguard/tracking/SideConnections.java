package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Opens connections the way a pool would, but outside it and with short timeouts. */
public final class SideConnections {

    private static final int TIMEOUT_SECONDS = 3;
    private static final Pattern URL_TIMEOUTS = Pattern.compile("(?<=[?&])(?:connect|socket|login)Timeout=[^&]*&?");

    private SideConnections() {}

    /** Equal for pools that one probe can speak for. Holds the URL, so it is never shown. */
    public static Object key(HikariConfig pool) {
        return Arrays.asList(
                url(pool),
                pool.getUsername(),
                pool.getDataSource(),
                pool.getDataSourceProperties().get("user"));
    }

    public static Connection open(HikariDataSource pool, Dialect dialect) throws SQLException {
        Credentials credentials = credentials(pool);
        DataSource source = source(pool, dialect);
        return bounded(
                credentials.getUsername() == null
                        ? source.getConnection()
                        : source.getConnection(credentials.getUsername(), credentials.getPassword()));
    }

    private static Connection bounded(Connection connection) throws SQLException {
        try {
            connection.setNetworkTimeout(Runnable::run, TIMEOUT_SECONDS * 1000);
            connection.setAutoCommit(true);
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static DataSource source(HikariDataSource pool, Dialect dialect) {
        if (pool.getDataSource() != null) {
            return pool.getDataSource();
        }
        Properties properties = new Properties();
        properties.putAll(pool.getDataSourceProperties());
        if (pool.getDataSourceClassName() != null) {
            if (dialect != Dialect.POSTGRESQL && pool.getHikariPoolMXBean() instanceof HikariPool started) {
                return started.getUnwrappedDataSource();
            }
            DataSource source = UtilityElf.createInstance(pool.getDataSourceClassName(), DataSource.class);
            PropertyElf.setTargetFromProperties(
                    source, dialect == Dialect.POSTGRESQL ? withTimeouts(properties, dialect) : properties);
            return source;
        }
        // A timeout in the URL would win over ours.
        String url = URL_TIMEOUTS.matcher(pool.getJdbcUrl()).replaceAll("");
        return new DriverDataSource(
                url, pool.getDriverClassName(), withTimeouts(properties, dialect), null, pool.getPassword());
    }

    static Properties withTimeouts(Properties properties, Dialect dialect) {
        String timeout = Integer.toString(dialect == Dialect.POSTGRESQL ? TIMEOUT_SECONDS : TIMEOUT_SECONDS * 1000);
        properties.setProperty("connectTimeout", timeout);
        properties.setProperty("socketTimeout", timeout);
        if (dialect == Dialect.POSTGRESQL) {
            // Any other value makes the driver start a thread for each attempt.
            properties.setProperty("loginTimeout", "0");
        }
        return properties;
    }

    /** Asked anew each time, so that a rotated password is followed. */
    private static Credentials credentials(HikariDataSource pool) {
        try {
            // By reflection, because HikariCP 6 has no providers.
            Object provider =
                    HikariConfig.class.getMethod("getCredentialsProvider").invoke(pool);
            if (provider != null) {
                Class<?> type =
                        HikariConfig.class.getMethod("getCredentialsProvider").getReturnType();
                return (Credentials) type.getMethod("getCredentials").invoke(provider);
            }
        } catch (NoSuchMethodException olderHikari) {
            return pool.getCredentials();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The credentials provider failed", e);
        }
        return pool.getCredentials();
    }

    /** The URL that the pool connects to, or the nearest to it that a driver's own data source gives. */
    static String url(HikariConfig pool) {
        DataSource source = pool.getDataSource();
        if (source != null) {
            return Stream.of("URL", "url")
                    .map(name -> PropertyElf.getProperty(name, source))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(Object::toString)
                    .orElse("");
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
        String product = type.contains("postgresql") ? "postgresql" : type.contains("mysql") ? "mysql" : "other";
        Object port = settings.get("portNumber");
        return "jdbc:" + product + "://" + settings.getOrDefault("serverName", "localhost")
                + (port == null ? "" : ":" + port) + "/" + settings.getOrDefault("databaseName", "");
    }
}
