package io.github.poolguard.internal.database;

import io.github.poolguard.internal.support.SafeText;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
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
        for (Throwable cause : SafeText.causes(failure).toList()) {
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
        return Arrays.stream(DatabaseKind.values())
                .map(kind -> kind.refusal(state, failure.getErrorCode(), message))
                .filter(Objects::nonNull)
                .findFirst()
                // The standard's class for a failed authorisation.
                .orElse(state.startsWith("28") ? CREDENTIALS : null);
    }
}
