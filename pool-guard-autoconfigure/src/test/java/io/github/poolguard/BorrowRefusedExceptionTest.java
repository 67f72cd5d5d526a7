package io.github.poolguard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.example.support.Contexts;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.hibernate.exception.JDBCConnectionException;
import org.hibernate.exception.internal.SQLExceptionTypeDelegate;
import org.junit.jupiter.api.Test;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;

class BorrowRefusedExceptionTest {
    private final SQLException refusal = new BorrowRefusedException("pool", "GET /a", "it is a test", null, null);

    @Test
    void springAndHibernateTakeItAsTheyTakeHikarisTimeout() throws SQLException {
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            pool.setConnectionTimeout(250);
            try (Connection _ = pool.getConnection()) {
                SQLException timeout = (SQLException) catchThrowable(pool::getConnection);

                assertThat(translations(refusal))
                        .isEqualTo(translations(timeout))
                        .containsExactly(TransientDataAccessResourceException.class, JDBCConnectionException.class);
            }
        }
    }

    private static List<Class<?>> translations(SQLException failure) {
        return List.of(
                new SQLExceptionSubclassTranslator()
                        .translate("borrow", null, failure)
                        .getClass(),
                new SQLExceptionTypeDelegate(null)
                        .convert(failure, "borrow", null)
                        .getClass());
    }
}
