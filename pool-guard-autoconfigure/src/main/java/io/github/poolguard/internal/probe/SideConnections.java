package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import io.github.poolguard.internal.database.JdbcUrls;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections the way a pool would, but outside it and with short timeouts. */
final class SideConnections {

    /** A server that takes longer to answer is as good as silent in an incident. */
    static final Duration TIMEOUT = Duration.ofSeconds(3);

    private static final Pattern URL_USER = Pattern.compile("[?&]user=([^&]*)|//([^:@/]*):[^/]*@");
    private static final Pattern URL_PASSWORD = Pattern.compile("[?&]password=([^&]*)|//[^:@/]*:([^/]*)@");

    private SideConnections() {}

    /** Equal for pools that one probe can speak for. Holds the URL, so it is never shown. */
    static Object key(HikariConfig pool) {
        return Arrays.asList(
                JdbcUrls.of(pool),
                pool.getUsername(),
                pool.getDataSource(),
                pool.getDataSourceClassName(),
                pool.getDriverClassName(),
                JdbcUrls.properties(pool),
                pool.getConnectionInitSql(),
                pool.isReadOnly());
    }

    /** False if the pool connects through an object that is not known to take the probe's timeouts. */
    static boolean canSetTimeouts(HikariDataSource pool) {
        DataSource object = dataSourceObject(pool);
        return object == null || DriverSettings.describes(object.getClass());
    }

    /** May block, as it asks the application for the password. */
    static Login login(HikariDataSource pool) throws ReflectiveOperationException {
        Credentials credentials = credentials(pool);
        DataSource object = dataSourceObject(pool);
        DriverSettings settings = object == null ? settings(pool) : DriverSettings.of(object);
        DataSource source =
                object == null || DriverSettings.describes(object.getClass()) ? settings.withTimeouts() : object;
        Object user = inForce(URL_USER, settings, credentials.getUsername(), "user");
        Object password = inForce(URL_PASSWORD, settings, credentials.getPassword(), "password");
        return new Login(
                Objects.requireNonNullElse(user, key(pool)),
                Arrays.asList(password, credentials.getPassword()),
                () -> likeThePools(
                        pool,
                        credentials.getUsername() == null
                                ? source.getConnection()
                                : source.getConnection(credentials.getUsername(), credentials.getPassword())));
    }

    private static @Nullable Object inForce(
            Pattern inUrl, DriverSettings settings, @Nullable String ofPool, String property) {
        Matcher found = inUrl.matcher(settings.url());
        if (found.find()) {
            return Objects.requireNonNullElse(found.group(1), found.group(2));
        }
        return ofPool != null ? ofPool : settings.properties().get(property);
    }

    private static Connection likeThePools(HikariConfig pool, Connection connection) throws SQLException {
        try {
            connection.setNetworkTimeout(Runnable::run, (int) TIMEOUT.toMillis());
            connection.setAutoCommit(true);
            if (pool.isReadOnly()) {
                // Some drivers choose a replica by this.
                connection.setReadOnly(true);
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static @Nullable DataSource dataSourceObject(HikariDataSource pool) {
        if (pool.getDataSource() != null || pool.getDataSourceClassName() == null) {
            return pool.getDataSource();
        }
        if (pool.getHikariPoolMXBean() instanceof HikariPool started) {
            return started.getUnwrappedDataSource();
        }
        DataSource source = UtilityElf.createInstance(pool.getDataSourceClassName(), DataSource.class);
        PropertyElf.setTargetFromProperties(source, pool.getDataSourceProperties());
        return source;
    }

    private static DriverSettings settings(HikariDataSource pool) {
        Properties properties = new Properties();
        properties.putAll(pool.getDataSourceProperties());
        Optional.ofNullable(pool.getPassword()).ifPresent(password -> properties.putIfAbsent("password", password));
        return new DriverSettings(pool.getJdbcUrl(), pool.getDriverClassName(), properties);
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
            return configuredCredentials(pool);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The credentials provider failed", e);
        }
        return configuredCredentials(pool);
    }

    /** As Hikari chooses, since a subclass may override either. */
    private static Credentials configuredCredentials(HikariDataSource pool) {
        return Boolean.getBoolean("com.zaxxer.hikari.legacy.supportUserPassDataSourceOverride")
                ? Credentials.of(pool.getUsername(), pool.getPassword())
                : pool.getCredentials();
    }
}
