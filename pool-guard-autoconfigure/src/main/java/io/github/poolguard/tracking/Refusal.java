package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Why a connection could not be made. Drivers' own messages can hold a URL or a password, so they are never kept. */
public enum Refusal {
    SERVER_FULL("the server's connection limit is reached"),
    ROLE_FULL("the role's connection limit is reached"),
    DATABASE_FULL("the database's connection limit is reached"),
    POOLER_FULL("the pooler's max_client_conn is reached"),
    CREDENTIALS("the server rejects the credentials"),
    NO_DATABASE("the database does not exist, or is closed to this role"),
    SILENT("the server does not answer"),
    UNREACHABLE("the server cannot be reached, or is not accepting connections");

    private final String description;

    Refusal(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean isLimit() {
        return compareTo(POOLER_FULL) <= 0;
    }

    public static Refusal of(SQLException failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
            if (cause instanceof SocketTimeoutException) {
                return SILENT;
            }
            // Hikari's timeout borrows its cause's state and code, but not its wording.
            Refusal known =
                    cause instanceof SQLException sql && !(sql.getCause() instanceof SQLException) ? known(sql) : null;
            if (known != null) {
                return known;
            }
        }
        return UNREACHABLE;
    }

    /** Why the pool's own latest attempt to connect failed, if it did. Hikari tells this only to a borrower that times out. */
    public static @Nullable Refusal latestOf(HikariDataSource pool) {
        try {
            Field latest = HikariPool.class.getSuperclass().getDeclaredField("lastConnectionFailure");
            latest.setAccessible(true);
            return pool.getHikariPoolMXBean() instanceof HikariPool started
                            && latest.get(started) instanceof AtomicReference<?> failure
                            && failure.get() instanceof SQLException sql
                    ? of(sql)
                    : null;
        } catch (ReflectiveOperationException anotherVersion) {
            return null;
        }
    }

    /** Whether a server might count this failed login against the account. Only the failures known to be harmless are not. */
    public static boolean mayCountAgainstAccount(SQLException failure) {
        Refusal refusal = of(failure);
        if (refusal != UNREACHABLE) {
            return refusal == CREDENTIALS;
        }
        String state = String.valueOf(failure.getSQLState());
        // 08004 and 08P01 are a server's or a pooler's "no", and not the network's.
        return !state.matches("08(?!004|P01)...|57P..")
                && SafeText.causes(failure).noneMatch(IOException.class::isInstance);
    }

    private static @Nullable Refusal known(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        String message = String.valueOf(failure.getMessage());
        if (state.equals("53300")) {
            if (message.contains("too many connections for role")) {
                return ROLE_FULL;
            }
            return message.contains("too many connections for database") ? DATABASE_FULL : SERVER_FULL;
        }
        if (message.contains("no more connections allowed")) {
            return POOLER_FULL;
        }
        if (state.startsWith("28") || message.contains("authentication failed")) {
            return CREDENTIALS;
        }
        if (state.equals("3D000") || state.equals("42501")) {
            return NO_DATABASE;
        }
        return switch (failure.getErrorCode()) {
            case 1040 -> SERVER_FULL;
            case 1203, 1226 -> ROLE_FULL;
            case 1044, 1049 -> NO_DATABASE;
            default -> null;
        };
    }
}
