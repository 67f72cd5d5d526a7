package io.github.poolguard.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** On the columns that PgBouncer 1.24 documents, since Debian 12 has 1.18. */
class PgBouncerReaderTest {

    private final Map<String, List<Map<String, String>>> console = new HashMap<>(Map.of(
            "config",
            Map.of(
                            "max_client_conn",
                            "9000",
                            "pool_mode",
                            "transaction",
                            "default_pool_size",
                            "20",
                            "max_user_client_connections",
                            "70")
                    .entrySet()
                    .stream()
                    .map(each -> Map.of("key", each.getKey(), "value", each.getValue()))
                    .toList(),
            "databases",
            List.of(Map.of("name", "shop", "pool_size", "20", "max_client_connections", "50")),
            "users",
            List.of(Map.of("name", "app", "max_user_client_connections", "30")),
            "pools",
            List.of(),
            "clients",
            List.of(
                    client("app", "shop", "a"),
                    client("etl", "shop", "a"),
                    client("app", "mail", "a"),
                    client("stats", "pgbouncer", "a"))));

    private static Map<String, String> client(String user, String database, String address) {
        return Map.of("user", user, "database", database, "addr", address);
    }

    private List<PoolerReading.ClientLimit> limits(String user) throws SQLException {
        return new PgBouncerReader(console::get).read("shop", user).clientLimits();
    }

    @Test
    void eachClientLimitCountsOnlyTheClientsUnderIt() throws SQLException {
        assertThat(limits("app"))
                .extracting(
                        PoolerReading.ClientLimit::name,
                        PoolerReading.ClientLimit::maximum,
                        limit -> ServerReading.Clients.total(limit.clients()))
                .containsExactly(
                        tuple("max_client_conn", 9000, 3),
                        tuple("max_db_client_connections of shop", 50, 2),
                        tuple("max_user_client_connections of app", 30, 2));
    }

    @Test
    void aUserThatIsNotListedHasTheGeneralLimit() throws SQLException {
        assertThat(limits("etl")).extracting(PoolerReading.ClientLimit::maximum).containsExactly(9000, 50, 70);
    }

    @Test
    void thousandsOfClientsAreAllCountedAndOursAreStillKnown() throws SQLException {
        console.put(
                "clients",
                IntStream.range(0, 5000)
                        .mapToObj(i -> client(i < 4990 ? "etl" : "app", "shop", "host" + i))
                        .toList());
        assertThat(limits("app"))
                .extracting(limit -> ServerReading.Clients.total(limit.clients()))
                .containsExactly(5000, 5000, 10);
        assertThat(limits("app").get(0).clients()).hasSizeLessThan(2002);
    }
}
