package io.github.poolguard.internal.database;

import com.zaxxer.hikari.HikariConfig;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a pool connects, with nothing secret in it.
 *
 * @param server host and port, or a stand-in where the URL does not give them plainly
 * @param steering a hash of the settings that can lead a connection elsewhere than the address says
 * @param balancedHosts how many hosts the driver spreads its connections over; 1 if it does not
 */
public record Address(DatabaseKind kind, String server, int steering, int balancedHosts) {

    /** Errs towards too many: pools that differ in one are only kept apart until their servers have been read. */
    private static final Pattern STEERS =
            Pattern.compile("socket(?!timeout)|instance|host|port|server|pipe|proxy|service|plugins");

    private static final Pattern PRODUCT = Pattern.compile("^jdbc:([a-z0-9-]+):");
    private static final Pattern EMBEDDED =
            Pattern.compile("^jdbc:((?:h2|hsqldb|derby|sqlite):[\\w:./~-]*+)(?:[;?]|$)");
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+|\\[[0-9a-f:]+\\])(:\\d{1,5})?");

    /** What follows the hosts when it is plainly a database and parameters. */
    private static final Pattern PARAMETERS = Pattern.compile("(?:/[\\w.%$-]*+)?[?;:][\\w.-]++=");

    private static final Pattern ANY_PARAMETER = Pattern.compile("[?;&(:,][\\w. -]++=");
    private static final Pattern USER = Pattern.compile("[\\w.%+-]++[:@]");

    /** An '@' that may end a password and begin the hosts. Azure's user names have one that does not. */
    private static final Pattern BEFORE_HOST = Pattern.compile("(?<![?&]user=[\\w.-]{1,64})@[^&@/?]*+(?:[/?]|$)");

    public Address(DatabaseKind kind, String server) {
        this(kind, server, 0, 1);
    }

    /** Equal for pools that must reach the same server. Others may too, which only that server can tell. */
    public String destination() {
        return server + "#" + steering;
    }

    public int hosts() {
        return server.split(",", -1).length;
    }

    public static Address of(HikariConfig pool, String poolName) {
        String url = JdbcUrls.of(pool).toLowerCase(Locale.ROOT);
        Address named = of(url, poolName);
        List<String> settings = Stream.concat(
                        Arrays.stream(url.split("[?&;]", -1)).skip(1),
                        JdbcUrls.properties(pool).entrySet().stream()
                                .map(each -> each.toString().toLowerCase(Locale.ROOT)))
                .toList();
        return new Address(
                named.kind,
                named.server,
                settings.stream()
                        .filter(setting ->
                                STEERS.matcher(setting.split("=", 2)[0]).find())
                        .mapToInt(String::hashCode)
                        .sum(),
                named.kind.spreadsConnections(url + settings) ? named.hosts() : 1);
    }

    public static Address of(String jdbcUrl, String poolName) {
        String url = jdbcUrl.toLowerCase(Locale.ROOT);
        String scheme = url.split("[/?;@]", 2)[0];
        DatabaseKind kind = DatabaseKind.of(url);

        Matcher embedded = EMBEDDED.matcher(url);
        if (embedded.find()) {
            return new Address(DatabaseKind.OTHER, embedded.group(1));
        }
        if (kind.meansLocalhost(url)) {
            return new Address(kind, "localhost" + kind.defaultPort);
        }
        boolean hasHosts = scheme.endsWith(":")
                && (url.startsWith("//", scheme.length()) || url.startsWith("@//", scheme.length()));
        String hosts = hasHosts ? hosts(url.substring(url.indexOf("//") + 2), kind) : null;
        Matcher product = PRODUCT.matcher(url);
        return new Address(
                kind, hosts != null ? hosts : (product.find() ? product.group(1) : "database") + ":" + poolName);
    }

    /** A password may hold any character, so the hosts are given only where the URL can be read in just one way. */
    private static @Nullable String hosts(String afterScheme, DatabaseKind kind) {
        String defaultPort = kind.defaultPort;
        int lastAt = afterScheme.lastIndexOf('@');
        if (lastAt < 0) {
            return leadingHosts(afterScheme, defaultPort);
        }
        String beforeAt = afterScheme.substring(0, lastAt);
        if (USER.matcher(afterScheme).lookingAt()
                && !ANY_PARAMETER.matcher(beforeAt).find()) {
            return leadingHosts(afterScheme.substring(lastAt + 1), defaultPort);
        }
        String first = afterScheme.split("[/?;]", 2)[0];
        // "host:port" could be "user:password". Where the driver does not take that form,
        // it is suspected only if a database follows.
        boolean mayBeUser = first.contains(":")
                && BEFORE_HOST
                        .matcher(afterScheme)
                        .results()
                        .anyMatch(host ->
                                kind.takesUserBeforeHost() || host.group().endsWith("/"));
        return !mayBeUser
                        && PARAMETERS
                                .matcher(afterScheme.substring(first.length()))
                                .lookingAt()
                ? leadingHosts(first, defaultPort)
                : null;
    }

    private static @Nullable String leadingHosts(String text, String defaultPort) {
        StringJoiner hosts = new StringJoiner(",");
        for (String host : text.split("[/?;]", 2)[0].split(",", -1)) {
            Matcher plain = HOST.matcher(host);
            if (!plain.matches()) {
                return null;
            }
            hosts.add(plain.group(1) == null ? host + defaultPort : host);
        }
        return hosts.toString();
    }
}
