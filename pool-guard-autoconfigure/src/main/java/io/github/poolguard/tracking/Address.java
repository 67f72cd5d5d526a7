package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariConfig;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a pool connects, with nothing secret in it.
 *
 * @param server host and port, or a stand-in where the URL does not give them plainly
 */
public record Address(Dialect dialect, String server) {

    private static final Pattern PRODUCT = Pattern.compile("^jdbc:([a-z0-9-]+):");
    private static final Pattern EMBEDDED =
            Pattern.compile("^jdbc:((?:h2|hsqldb|derby|sqlite):[\\w:./~-]*+)(?:[;?]|$)");
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+|\\[[0-9a-f:]+\\])(:\\d{1,5})?");

    public static Address of(HikariConfig pool, String poolName) {
        return of(SideConnections.url(pool), poolName);
    }

    static Address of(String jdbcUrl, String poolName) {
        String url = jdbcUrl.toLowerCase(Locale.ROOT);
        String scheme = url.split("[/?;@]", 2)[0];
        Dialect dialect = scheme.contains(":postgresql:")
                ? Dialect.POSTGRESQL
                : scheme.contains(":mysql:") || scheme.contains(":mariadb:") ? Dialect.MYSQL : Dialect.OTHER;
        String port = dialect == Dialect.POSTGRESQL ? ":5432" : dialect == Dialect.MYSQL ? ":3306" : "";
        Matcher embedded = EMBEDDED.matcher(url);
        if (embedded.find()) {
            return new Address(Dialect.OTHER, embedded.group(1));
        }
        if (url.startsWith("jdbc:postgresql:") && !url.startsWith("jdbc:postgresql://")) {
            return new Address(dialect, "localhost" + port);
        }
        String hosts = url.startsWith("//", scheme.length()) || url.startsWith("@//", scheme.length())
                ? hosts(url.substring(url.indexOf("//") + 2), port)
                : null;
        Matcher product = PRODUCT.matcher(url);
        return new Address(
                dialect, hosts != null ? hosts : (product.find() ? product.group(1) : "database") + ":" + poolName);
    }

    /** Accepts only what is plainly a list of hosts, since anything else may be a password. */
    private static @Nullable String hosts(String afterScheme, String defaultPort) {
        int user = afterScheme.split("=", 2)[0].lastIndexOf('@');
        StringJoiner hosts = new StringJoiner(",");
        for (String host : afterScheme.substring(user + 1).split("[/?;]", 2)[0].split(",", -1)) {
            Matcher plain = HOST.matcher(host);
            if (!plain.matches()) {
                return null;
            }
            hosts.add(plain.group(1) == null ? host + defaultPort : host);
        }
        return hosts.toString();
    }
}
