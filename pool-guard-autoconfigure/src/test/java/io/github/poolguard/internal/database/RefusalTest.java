package io.github.poolguard.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** For the servers that cannot be run here, and the failures that belong to no vendor. */
class RefusalTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ORA-01017: invalid username/password                       | 72000 | 1017  | CREDENTIALS
            ORA-00018: maximum number of sessions exceeded             | 61000 | 18    | SERVER_FULL
            ORA-00020: maximum number of processes exceeded            | 61000 | 20    | SERVER_FULL
            ORA-02391: exceeded simultaneous SESSIONS_PER_USER limit   | 72000 | 2391  | ROLE_FULL
            ORA-12516: listener could not find available handler       | 66000 | 12516 | SERVER_FULL
            ORA-28000: the account is locked                           | 99999 | 28000 | ACCOUNT_LOCKED
            Wrong user name or password                                | 28000 | 28000 | CREDENTIALS
            Login failed for user                                      | S0001 | 18456 | CREDENTIALS
            Host is blocked because of many connection errors          | HY000 | 1129  | CLIENT_BARRED
            client connections exceeded (max_db_client_connections)    | 08P01 | 0     | POOLER_DATABASE_FULL
            client connections exceeded (max_user_client_connections)  | 08P01 | 0     | POOLER_USER_FULL
            the database system is starting up                         | 57P03 | 0     | UNREACHABLE
            Public Key Retrieval is not allowed                        | 08001 | 0     | UNRECOGNISED
            unsupported startup parameter: options                     | 08P01 | 0     | UNRECOGNISED
            """)
    void isWhatTheServerSaidAlsoBehindHikarisTimeout(String message, String state, int code, Refusal expected) {
        SQLException failure = new SQLException(message, state, code);
        assertThat(Stream.of(failure, new SQLTransientConnectionException("timed out", state, code, failure))
                        .map(Refusal::of))
                .containsOnly(expected);
    }

    @Test
    void onlyTheNetworksOwnFailureIsLaidOnTheNetwork() {
        SSLHandshakeException untrusted = new SSLHandshakeException("untrusted");
        untrusted.initCause(new CertificateException());
        assertThat(Stream.of(
                                new ConnectException(),
                                new SocketTimeoutException(),
                                untrusted,
                                new IllegalStateException())
                        .map(cause -> Refusal.of(new SQLException("failed", "08001", cause))))
                .containsExactly(Refusal.UNREACHABLE, Refusal.SILENT, Refusal.TLS, Refusal.UNRECOGNISED);
    }
}
