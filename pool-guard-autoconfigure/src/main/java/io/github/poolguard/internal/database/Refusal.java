package io.github.poolguard.internal.database;

import io.github.poolguard.Budget;
import io.github.poolguard.internal.support.SafeText;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Why a connection could not be made. Drivers' own messages can hold a URL or a password, so they are never kept. */
public enum Refusal {
    SERVER_FULL("the server's connection limit is reached", Budget.Scope.SERVER),
    ROLE_FULL("the role's connection limit is reached", Budget.Scope.ROLE),
    DATABASE_FULL("the database's connection limit is reached", Budget.Scope.DATABASE),
    POOLER_FULL("the pooler's max_client_conn is reached", Budget.Scope.POOLER),
    POOLER_DATABASE_FULL("the pooler's max_db_client_connections is reached", Budget.Scope.POOLER),
    POOLER_USER_FULL("the pooler's max_user_client_connections is reached", Budget.Scope.POOLER),
    CREDENTIALS("the server rejects the credentials"),
    PASSWORD_EXPIRED("the account's password has expired"),
    ACCOUNT_LOCKED("the account is locked, or may not log in"),
    CLIENT_BARRED("the server does not admit this host"),
    NO_DATABASE("the database does not exist, or is closed to this role"),
    POOLER_CUT_OFF("the pooler cannot connect to the server behind it"),
    TLS("the TLS handshake fails"),
    SILENT("the server does not answer"),
    UNREACHABLE("the server cannot be reached, or is not accepting connections"),
    UNRECOGNISED("the login fails with an error that Pool Guard does not recognise");

    /** A connection that was lost or closed, and a server that is starting or stopping. */
    private static final Pattern CUT_OFF = Pattern.compile("08003|08006|08007|08S01|57P0[123]");

    private final String description;
    private final Budget.@Nullable Scope limit;

    Refusal(String description) {
        this(description, null);
    }

    Refusal(String description, Budget.@Nullable Scope limit) {
        this.description = description;
        this.limit = limit;
    }

    public String description() {
        return description;
    }

    /** The kind of limit that has been reached, if that is the reason. */
    public Budget.@Nullable Scope limit() {
        return limit;
    }

    public boolean isLimit() {
        return limit != null;
    }

    public boolean isFromAPooler() {
        return limit == Budget.Scope.POOLER || this == POOLER_CUT_OFF;
    }

    /** Whether the server has turned the account itself away. */
    public boolean rejectsAccount() {
        return this == CREDENTIALS || this == PASSWORD_EXPIRED || this == ACCOUNT_LOCKED;
    }

    /** Whether a server might count this failed login against the account. Only the failures known to be harmless are not. */
    public boolean mayCountAgainstAccount() {
        return rejectsAccount() || this == UNRECOGNISED;
    }

    public static Refusal of(SQLException failure) {
        Refusal found = UNRECOGNISED;
        for (Throwable cause : SafeText.causes(failure).toList()) {
            if (cause instanceof SocketTimeoutException) {
                return SILENT;
            }
            if (cause instanceof SSLHandshakeException && !(cause.getCause() instanceof IOException)) {
                return TLS;
            }
            // Hikari's timeout borrows its cause's state and code, but not its wording.
            Refusal known =
                    cause instanceof SQLException sql && !(sql.getCause() instanceof SQLException) ? known(sql) : null;
            if (known != null) {
                return known;
            }
            if (cause instanceof IOException
                    || (cause instanceof SQLException sql
                            && CUT_OFF.matcher(String.valueOf(sql.getSQLState()))
                                    .matches())) {
                found = UNREACHABLE;
            }
        }
        return found;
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
