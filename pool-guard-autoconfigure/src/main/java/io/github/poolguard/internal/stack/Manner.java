package io.github.poolguard.internal.stack;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a connection was borrowed, which decides the advice.
 *
 * @param library the name of the one that borrowed for its own ends, if any did
 * @param afterCommit whether Spring was running the callbacks of a transaction that had ended
 */
public record Manner(Way way, @Nullable String library, boolean afterCommit) {

    public static final Manner UNKNOWN = new Manner(Way.DIRECT, null, false);

    /** In order of precedence. Each has the calls that show it, between the application's frame and the pool. */
    public enum Way {
        ID_GENERATOR("org\\.hibernate\\.id\\."),
        NEW_TRANSACTION("\\.handleExistingTransaction$"),
        TRANSACTION("\\.(createTransactionIfNecessary|TransactionTemplate\\.execute)$"),
        MANUAL_TRANSACTION("TransactionManager\\.getTransaction$|TransactionImpl\\.begin$"),
        SCROLL("^org\\.hibernate\\..*\\.(scroll|stream|getResultStream)$"),
        STREAM("\\.(queryForStream|stream|fetchStream|fetchLazy|selectCursor)$"),
        ENTITY_MANAGER("^org\\.(hibernate|eclipse\\.persistence)\\."),
        DIRECT("");

        private final Pattern call;

        Way(String call) {
            this.call = Pattern.compile(call);
        }
    }

    /** These keep tables of their own, and so take a connection beside the caller's. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "org.hibernate.id.", "Hibernate's id generator",
            "org.quartz.", "Quartz",
            "org.jobrunr.", "JobRunr",
            "com.github.kagkarlsson.", "db-scheduler",
            "net.javacrumbs.shedlock.", "ShedLock",
            "org.springframework.batch.core.repository.", "Spring Batch's job repository",
            "org.springframework.session.", "Spring Session",
            "org.springframework.integration.jdbc.", "Spring Integration",
            "org.flywaydb.", "Flyway",
            "liquibase.", "Liquibase");

    /**
     * Reads the calls that the application's innermost frame has made.
     *
     * @param stranger the package of any among them that is neither the application's nor a known library's
     */
    static Manner of(List<String> calls, @Nullable String stranger, boolean afterCommit) {
        Way way = Arrays.stream(Way.values())
                .filter(each ->
                        calls.stream().anyMatch(call -> each.call.matcher(call).find()))
                .findFirst()
                .orElse(Way.DIRECT);
        String library = calls.stream()
                .flatMap(call -> LIBRARIES.entrySet().stream().filter(known -> call.startsWith(known.getKey())))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(stranger);
        return new Manner(way, library, afterCommit);
    }
}
