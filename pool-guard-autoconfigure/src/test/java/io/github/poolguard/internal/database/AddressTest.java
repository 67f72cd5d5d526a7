package io.github.poolguard.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/shop?password=secret                   | POSTGRESQL | db:5432
            jdbc:postgresql://DB:6432/shop?user=a@b&password=secret     | POSTGRESQL | db:6432
            jdbc:postgresql://a:1,b/shop                                | POSTGRESQL | a:1,b:5432
            jdbc:postgresql://[::1]:5433/shop                           | POSTGRESQL | [::1]:5433
            jdbc:postgresql:shop?password=secret                        | POSTGRESQL | localhost:5432
            jdbc:aws-wrapper:postgresql://db/shop                       | POSTGRESQL | db:5432
            jdbc:p6spy:postgresql://db/shop                             | POSTGRESQL | db:5432
            jdbc:mysql+srv://db/shop                                    | MYSQL      | db:3306
            jdbc:mysql://root:secret@db/shop                            | MYSQL      | db:3306
            jdbc:mysql://root:12?sec/ret@db/shop                        | MYSQL      | db:3306
            jdbc:mysql://app:ab@cd/x==@127.0.0.1/db                     | MYSQL      | 127.0.0.1:3306
            jdbc:mysql://app:12/a?b=c@db/shop                           | MYSQL      | mysql:pool
            jdbc:mysql://db:3307/shop?user=me@azure                     | MYSQL      | db:3307
            jdbc:postgresql://db:5433/shop?password=p@ss                | POSTGRESQL | db:5433
            jdbc:sqlserver://db\\one;password=p@ss                       | OTHER      | sqlserver:pool
            jdbc:mysql://address=(host=db)(password=secret)/shop        | MYSQL      | mysql:pool
            jdbc:mariadb:sequential://a,b:3307/shop                     | MYSQL      | a:3306,b:3307
            jdbc:sqlserver://db:1433;password=secret                    | OTHER      | db:1433
            jdbc:oracle:thin:scott/secret@db:1521/orcl                  | OTHER      | oracle:pool
            jdbc:oracle:thin:@//db:1521/orcl                            | OTHER      | db:1521
            jdbc:h2:mem:test;MODE=PostgreSQL;PASSWORD=secret            | OTHER      | h2:mem:test
            ''                                                          | OTHER      | database:pool
            """)
    void namesTheServerAndNothingSecret(String url, DatabaseKind kind, String server) {
        assertThat(Address.of(url, "pool")).isEqualTo(new Address(kind, server));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://app:%s@db/shop",
                "jdbc:mysql://app:%s@db:3306",
                "jdbc:mysql://app:%s@db/shop?x=%s",
                "jdbc:mysql://db:3306/shop?password=%s",
                "jdbc:mysql://address=(host=db)(password=%s)/shop",
                "jdbc:mysql://(host=db,password=%s)/shop",
                "jdbc:mariadb://db?password=%s",
                "jdbc:postgresql://db:5432/shop?user=me@azure&password=%s",
                "jdbc:postgresql://app:%s@db/shop",
                "jdbc:postgresql:shop?password=%s",
                "jdbc:sqlserver://db\\one;password=%s",
                "jdbc:sqlserver://db:1433;password={%s}",
                "jdbc:db2://db:50000/shop:password=%s;",
                "jdbc:oracle:thin:app/%s@//db:1521/shop",
                "jdbc:h2:mem:shop;PASSWORD=%s"
            })
    void noPartOfAPasswordIsEverTakenForTheServer(String form) {
        List<String> parts = List.of("zq", "zq", "77", "@", "/", ":", "?", "=", "&", ";", ",", "//");
        Random random = new Random(5);
        for (int i = 0; i < 20_000; i++) {
            String password = random.ints(1 + random.nextInt(8), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            String url = form.replace("%s", password);
            assertThat(Address.of(url, "pool").server()).as(url).doesNotContain("zq", "77");
        }
    }

    private static Address of(String url, String property, Object value) {
        HikariConfig pool = new HikariConfig();
        if (url.startsWith("jdbc:")) {
            pool.setJdbcUrl(url);
        } else {
            pool.setDataSourceClassName(url);
        }
        pool.addDataSourceProperty(property, value);
        return Address.of(pool, "pool");
    }

    @ParameterizedTest
    @CsvSource({
        "cloudSqlInstance, false",
        "socketFactoryArg, false",
        "targetServerType, false",
        "currentSchema, true",
        "socketTimeout, true"
    })
    void oneUrlIsOneDestinationUnlessAPropertyCanLeadElsewhere(String property, boolean same) {
        String url = "jdbc:postgresql://google/shop";
        assertThat(of(url, property, "a")
                        .destination()
                        .equals(of(url, property, "b").destination()))
                .isEqualTo(same);
    }

    @Test
    void aDataSourceClassIsNamedByItsListsOfPorts() {
        assertThat(List.<Object>of("6543", new int[] {6543}))
                .allMatch(ports -> of("org.postgresql.ds.PGSimpleDataSource", "portNumbers", ports)
                        .server()
                        .equals("localhost:6543"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://a,b,c/shop                          | 3
            jdbc:postgresql://a,b/shop?targetServerType=primary   | 1
            jdbc:mariadb:loadbalance://a,b/shop                   | 2
            jdbc:mysql:loadbalance://a,b/shop                     | 1
            """)
    void knowsWhichDriversSpreadAPool(String url, int hosts) {
        assertThat(of(url, "loadBalanceHosts", true).balancedHosts()).isEqualTo(hosts);
    }
}
