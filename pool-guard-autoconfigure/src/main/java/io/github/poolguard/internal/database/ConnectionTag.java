package io.github.poolguard.internal.database;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Names a pool's sessions after the application and this instance, so that instances can be counted exactly. */
public final class ConnectionTag {

    private static final String MARK = "@poolguard-";

    /** PostgreSQL cuts names at 63 bytes. */
    private static final int MAX_APPLICATION = 40;

    private static final Pattern OWN_NAME = Pattern.compile("(?i)application_?name|program_name|connectionAttributes");

    /** One for the JVM, as several contexts in it are no replicas. */
    private static final String INSTANCE = UUID.randomUUID().toString().substring(0, 8);

    private final String tag;

    public ConnectionTag(String application) {
        String plain = application.replaceAll("[^\\w.-]", "_");
        this.tag = plain.substring(0, Math.min(plain.length(), MAX_APPLICATION)) + MARK + INSTANCE;
    }

    /** Tags a pool that has not started, unless the user has named its sessions in any way. */
    public void applyTo(HikariDataSource pool) {
        String url = JdbcUrls.of(pool);
        boolean named = OWN_NAME.matcher(url + " " + pool.getConnectionInitSql() + " "
                        + pool.getDataSourceProperties().keySet() + " "
                        + pool.getDataSourceProperties().get("options"))
                .find();
        if (!named && pool.getHikariPoolMXBean() == null && pool.getDataSource() == null) {
            DatabaseKind.of(url).nameSessions(pool, tag);
        }
    }

    /** Returns what the tags of all instances of one application begin with, or nothing if this name is no tag. */
    public static Optional<String> family(String sessionName) {
        int mark = sessionName.indexOf(MARK);
        return mark < 0 ? Optional.empty() : Optional.of(sessionName.substring(0, mark + MARK.length()));
    }
}
