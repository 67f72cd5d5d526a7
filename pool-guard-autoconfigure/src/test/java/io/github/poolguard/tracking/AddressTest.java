package io.github.poolguard.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/shop?password=secret                   | POSTGRESQL | db:5432
            jdbc:postgresql://DB:6432/shop?user=a@b&password=secret     | POSTGRESQL | db:6432
            jdbc:postgresql://a:1,b/shop                                | POSTGRESQL | a:1,b:5432
            jdbc:postgresql://[::1]:5433/shop                           | POSTGRESQL | [::1]:5433
            jdbc:postgresql:shop?password=secret                        | POSTGRESQL | localhost:5432
            jdbc:aws-wrapper:postgresql://db/shop                       | POSTGRESQL | db:5432
            jdbc:mysql://root:secret@db/shop                            | MYSQL      | db:3306
            jdbc:mysql://root:12?sec/ret@db/shop                        | MYSQL      | db:3306
            jdbc:mysql://address=(host=db)(password=secret)/shop        | MYSQL      | mysql:pool
            jdbc:mariadb:sequential://a,b:3307/shop                     | MYSQL      | a:3306,b:3307
            jdbc:sqlserver://db:1433;password=secret                    | OTHER      | db:1433
            jdbc:oracle:thin:scott/secret@db:1521/orcl                  | OTHER      | oracle:pool
            jdbc:oracle:thin:@//db:1521/orcl                            | OTHER      | db:1521
            jdbc:h2:mem:test;MODE=PostgreSQL;PASSWORD=secret            | OTHER      | h2:mem:test
            ''                                                          | OTHER      | database:pool
            """)
    void namesTheServerAndNothingSecret(String url, Dialect dialect, String server) {
        assertThat(Address.of(url, "pool")).isEqualTo(new Address(dialect, server));
    }
}
