package io.github.poolguard.internal.database;

import com.zaxxer.hikari.HikariConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** All that Pool Guard knows of each vendor. To add one, add a constant here, and a reader if its server can be read. */
@SuppressWarnings("ImmutableEnumChecker")
public enum DatabaseKind {
    POSTGRESQL(
            Map.of("postgresql", "org.postgresql."),
            ":5432",
            Set.of("org.postgresql.ds.PGSimpleDataSource"),
            Map.of("org.postgresql.PGConnection", "getBackendPID"),
            Set.of(
                    SqlMask.Syntax.DOUBLE_QUOTED_NAMES,
                    SqlMask.Syntax.ESCAPE_STRINGS,
                    SqlMask.Syntax.DOLLAR_QUOTES,
                    SqlMask.Syntax.NESTED_COMMENTS)) {

        @Override
        boolean meansLocalhost(String url) {
            return url.startsWith("jdbc:postgresql:") && !url.startsWith("jdbc:postgresql://");
        }

        @Override
        public Map<String, String> timeouts(String url, Duration timeout) {
            // The AWS wrapper takes milliseconds for every driver.
            String value = Long.toString(url.contains(":aws-wrapper:") ? timeout.toMillis() : timeout.toSeconds());
            // Any other login timeout makes the driver start a thread for each attempt.
            return Map.of("connectTimeout", value, "socketTimeout", value, "loginTimeout", "0");
        }

        @Override
        boolean spreadsConnections(String settings) {
            return settings.contains("loadbalancehosts=true")
                    && !settings.matches("(?s).*targetservertype=(prefer)?(primary|master).*");
        }

        @Override
        String loginTimeout() {
            return "loginTimeout";
        }

        @Override
        public Optional<String> driverThatTakesASocketFactory(String url) {
            return Optional.of("org.postgresql.Driver");
        }

        @Override
        @Nullable
        Refusal refusal(String state, int code, String message) {
            return LoginErrors.postgres(state, message);
        }

        @Override
        void nameSessions(HikariConfig pool, String name) {
            pool.addDataSourceProperty("ApplicationName", name);
        }

        @Override
        public ServerReading read(Connection connection, ReadRequest request) throws SQLException {
            return new PostgresReader(connection, request).read();
        }

        @Override
        public boolean mayBeBehindPgBouncer() {
            return true;
        }
    },

    MYSQL(
            Map.of("mysql", "com.mysql.", "mariadb", "org.mariadb."),
            ":3306",
            Set.of("com.mysql.cj.jdbc.MysqlDataSource"),
            Map.of("com.mysql.cj.MysqlConnection", "getId", "org.mariadb.jdbc.Connection", "getThreadId"),
            Set.of(SqlMask.Syntax.BACKTICK_NAMES, SqlMask.Syntax.HASH_COMMENTS, SqlMask.Syntax.SPACE_AFTER_DASHES)) {

        @Override
        boolean spreadsConnections(String settings) {
            // One balanced connection of MySQL's own driver comes to have a session on every host.
            return settings.contains(":mariadb:loadbalance:");
        }

        @Override
        boolean takesUserBeforeHost() {
            return true;
        }

        @Override
        public Optional<String> driverThatTakesASocketFactory(String url) {
            return Optional.of("org.mariadb.jdbc.Driver").filter(_ -> url.contains(":mariadb:"));
        }

        @Override
        public Map<?, ?> settingsBesideUrl(DataSource source, String url) throws ReflectiveOperationException {
            if (Arrays.stream(source.getClass().getMethods())
                    .noneMatch(method -> method.getName().equals("exposeAsProperties"))) {
                return Map.of();
            }
            Properties settings = (Properties)
                    source.getClass().getMethod("exposeAsProperties").invoke(source);
            // That class lets its URL win.
            settings.keySet().removeIf(name -> url.contains("?" + name + "=") || url.contains("&" + name + "="));
            return settings;
        }

        @Override
        @Nullable
        Refusal refusal(String state, int code, String message) {
            return LoginErrors.mySql(code);
        }

        @Override
        void nameSessions(HikariConfig pool, String name) {
            // On a data source class, Hikari refuses a property that has no setter.
            if (pool.getDataSourceClassName() == null) {
                pool.addDataSourceProperty("connectionAttributes", "program_name:" + name);
            }
        }

        @Override
        public ServerReading read(Connection connection, ReadRequest request) throws SQLException {
            return new MySqlReader(connection, request).read();
        }
    },

    /** Any other. Its holds are tracked, but its server is not read. */
    OTHER(
            Map.of("h2", "org.h2.", "oracle", "oracle.", "sqlserver", "com.microsoft.sqlserver."),
            "",
            Set.of(),
            Map.of(),
            Set.of(SqlMask.Syntax.UNKNOWN, SqlMask.Syntax.DOLLAR_QUOTES)) {

        @Override
        public ServerReading read(Connection connection, ReadRequest request) {
            throw new UnsupportedOperationException("Ask isReadable() first");
        }

        @Override
        public boolean isReadable() {
            return false;
        }

        @Override
        @Nullable
        Refusal refusal(String state, int code, String message) {
            return LoginErrors.oracleOrSqlServer(state, code);
        }
    };

    /** Above an interactive statement, and no longer than Hikari lets a borrower wait by default. */
    public static final Duration ADVISED_READ_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration ADVISED_LOGIN_TIMEOUT = Duration.ofSeconds(5);

    /** The package of each driver, by its name in a URL. */
    private final Map<String, String> drivers;

    final String defaultPort;

    /** The data source classes that do nothing but hand their settings to the driver. */
    private final Set<String> plainDataSources;

    /** For each driver's type of connection, the method that gives the session's id without I/O. */
    private final Map<String, String> sessionIdGetters;

    final Set<SqlMask.Syntax> syntax;

    DatabaseKind(
            Map<String, String> drivers,
            String defaultPort,
            Set<String> plainDataSources,
            Map<String, String> sessionIdGetters,
            Set<SqlMask.Syntax> syntax) {
        this.drivers = drivers;
        this.defaultPort = defaultPort;
        this.plainDataSources = plainDataSources;
        this.sessionIdGetters = sessionIdGetters;
        this.syntax = syntax;
    }

    /** Goes by the part before the hosts, where a wrapping driver's name may come first. */
    public static DatabaseKind of(String url) {
        String scheme = url.toLowerCase(Locale.ROOT).split("[/?;@]", 2)[0].replace("+srv:", ":");
        return Arrays.stream(values())
                .filter(kind -> kind.drivers.keySet().stream().anyMatch(name -> scheme.contains(":" + name + ":")))
                .findFirst()
                .orElse(OTHER);
    }

    /** The name in a URL of the driver that a class belongs to. */
    static String urlNameOf(String driverClass) {
        return Arrays.stream(values())
                .flatMap(kind -> kind.drivers.entrySet().stream())
                .filter(driver -> driverClass.startsWith(driver.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("other");
    }

    public static Stream<String> driverPackages() {
        return Arrays.stream(values()).flatMap(kind -> kind.drivers.values().stream());
    }

    public static Stream<String> plainDataSources() {
        return Arrays.stream(values()).flatMap(kind -> kind.plainDataSources.stream());
    }

    public static Stream<Map.Entry<String, String>> sessionIdGetters() {
        return Arrays.stream(values()).flatMap(kind -> kind.sessionIdGetters.entrySet().stream());
    }

    /** The driver properties that bound a login and each read. */
    public Map<String, String> timeouts(String url, Duration timeout) {
        String millis = Long.toString(timeout.toMillis());
        return Map.of("connectTimeout", millis, "socketTimeout", millis);
    }

    /** The driver properties to advise, so that neither a login nor a read can hang for ever. Empty if they are not known. */
    public Map<String, String> timeoutsToAdvise(String url) {
        if (!isReadable()) {
            return Map.of();
        }
        String login =
                Objects.requireNonNull(timeouts(url, ADVISED_LOGIN_TIMEOUT).get("connectTimeout"));
        Map<String, String> advised = new TreeMap<>(timeouts(url, ADVISED_READ_TIMEOUT));
        advised.put("connectTimeout", login);
        advised.put(loginTimeout(), login);
        return advised;
    }

    /** The driver property that bounds a whole login. */
    String loginTimeout() {
        return "connectTimeout";
    }

    /** The driver's class, if it can be given a {@code javax.net.SocketFactory} by name. */
    public Optional<String> driverThatTakesASocketFactory(String url) {
        return Optional.empty();
    }

    /** What a driver's data source object has been told that its URL does not say. */
    public Map<?, ?> settingsBesideUrl(DataSource source, String url) throws ReflectiveOperationException {
        return Map.of();
    }

    /** Whether a URL, in lower case, leaves out the host. */
    boolean meansLocalhost(String url) {
        return false;
    }

    /** Whether each new connection goes to any one of the hosts, by a URL and properties in lower case. */
    boolean spreadsConnections(String settings) {
        return false;
    }

    /** Whether a URL may have {@code user:password@} before its hosts. */
    boolean takesUserBeforeHost() {
        return false;
    }

    /** What a failed login means, if this vendor's state, code or wording says so. */
    abstract @Nullable Refusal refusal(String state, int code, String message);

    /** Has the server show this name for the pool's sessions, where the driver allows it. */
    void nameSessions(HikariConfig pool, String name) {}

    public boolean isReadable() {
        return true;
    }

    /** Reads the server, and who waits for its locks if that is asked for. */
    public abstract ServerReading read(Connection connection, ReadRequest request) throws SQLException;

    public boolean mayBeBehindPgBouncer() {
        return false;
    }
}
