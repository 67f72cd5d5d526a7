package io.github.poolguard.internal.database;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each vendor's failed logins mean. Null for an error that is not that vendor's, or not known. */
final class LoginErrors {

    /** The first that the message contains decides. PgBouncer gives one state for all its refusals. */
    private static final List<Map.Entry<String, Refusal>> POSTGRES_WORDING = List.of(
            Map.entry("server login has been failing", Refusal.POOLER_CUT_OFF),
            Map.entry("pgbouncer cannot connect to server", Refusal.POOLER_CUT_OFF),
            Map.entry("client_login_timeout (server down)", Refusal.POOLER_CUT_OFF),
            Map.entry("no more connections allowed", Refusal.POOLER_FULL),
            Map.entry("max_db_client_connections", Refusal.POOLER_DATABASE_FULL),
            Map.entry("max_user_client_connections", Refusal.POOLER_USER_FULL),
            Map.entry("client connections exceeded", Refusal.POOLER_FULL),
            Map.entry("too many connections for role", Refusal.ROLE_FULL),
            Map.entry("too many connections for database", Refusal.DATABASE_FULL),
            Map.entry("no such database", Refusal.NO_DATABASE),
            Map.entry("\" is disabled", Refusal.NO_DATABASE),
            Map.entry("is not currently accepting connections", Refusal.NO_DATABASE),
            Map.entry("no such user", Refusal.CREDENTIALS),
            Map.entry("authentication failed", Refusal.CREDENTIALS),
            Map.entry("no password was provided", Refusal.CREDENTIALS),
            Map.entry("is not permitted to log in", Refusal.ACCOUNT_LOCKED),
            Map.entry("pg_hba.conf", Refusal.CLIENT_BARRED),
            Map.entry("SSL required", Refusal.TLS),
            Map.entry("does not support SSL", Refusal.TLS),
            Map.entry("Connection attempt timed out", Refusal.SILENT));

    private LoginErrors() {}

    static @Nullable Refusal postgres(String state, String message) {
        return POSTGRES_WORDING.stream()
                .filter(wording -> message.contains(wording.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(
                        switch (state) {
                            case "53300" -> Refusal.SERVER_FULL;
                            case "3D000", "42501" -> Refusal.NO_DATABASE;
                            default -> null;
                        });
    }

    static @Nullable Refusal mySql(int code) {
        return switch (code) {
            case 1040 -> Refusal.SERVER_FULL;
            case 1203, 1226 -> Refusal.ROLE_FULL;
            case 1044, 1049 -> Refusal.NO_DATABASE;
            case 1129, 1130 -> Refusal.CLIENT_BARRED;
            case 1820, 1862 -> Refusal.PASSWORD_EXPIRED;
            case 3118, 3955, 4150, 4151 -> Refusal.ACCOUNT_LOCKED;
            case 3159 -> Refusal.TLS;
            default -> null;
        };
    }

    static @Nullable Refusal oracleOrSqlServer(String state, int code) {
        return switch (code) {
            case 18, 20, 12516, 12519, 12520, 10928, 17809 -> Refusal.SERVER_FULL;
            case 2391 -> Refusal.ROLE_FULL;
            case 1017, 18456 -> Refusal.CREDENTIALS;
            case 28001, 18487, 18488 -> Refusal.PASSWORD_EXPIRED;
            case 18470, 18486 -> Refusal.ACCOUNT_LOCKED;
            // H2 has this code, with the same as its state, for a wrong password.
            case 28000 -> state.equals("28000") ? null : Refusal.ACCOUNT_LOCKED;
            case 12505, 12514, 4060 -> Refusal.NO_DATABASE;
            default -> null;
        };
    }
}
