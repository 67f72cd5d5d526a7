package com.example.shop;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Stages one cause of exhaustion at a time, and heals it. */
@RestController
@RequestMapping("/demo")
class Stage {

    private record Rush(String path, double perSecond) {}

    private static final Map<String, Rush> RUSHES = Map.of(
            "slow-database", new Rush("/shop/sales-report", 15),
            "lock-contention", new Rush("/shop/restock", 30),
            "work-while-holding", new Rush("/shop/checkout", 20),
            "open-in-view-hold", new Rush("/shop/receipt", 20),
            "connection-leak", new Rush("/shop/export", 1),
            "nested-acquisition", new Rush("/shop/refund", 80),
            "pool-too-small", new Rush("/shop/browse", 170));

    private static final Map<String, String> SABOTAGE = Map.of(
            "server-connections-exhausted", "alter role shop connection limit 2",
            "database-unreachable", "alter role shop nologin");

    private final Customers customers;
    private final Shop shop;
    private final HikariDataSource pool;
    private final @Nullable OwnDatabase database;
    private @Nullable Future<?> rush;

    Stage(Customers customers, Shop shop, DataSource dataSource, @Nullable OwnDatabase database) throws SQLException {
        this.customers = customers;
        this.shop = shop;
        this.pool = dataSource.unwrap(HikariDataSource.class);
        this.database = database;
    }

    @GetMapping
    String causes() {
        return Stream.concat(RUSHES.keySet().stream(), SABOTAGE.keySet().stream())
                .sorted()
                .collect(Collectors.joining("\n", "", "\n"));
    }

    @PostMapping("/stage/{cause}")
    synchronized ResponseEntity<String> stage(@PathVariable String cause) throws SQLException {
        Rush wanted = RUSHES.get(cause);
        String sabotage = SABOTAGE.get(cause);
        if (wanted != null) {
            heal();
            rush = customers.send(wanted.path(), wanted.perSecond());
        } else if (sabotage == null) {
            return ResponseEntity.status(HttpStatus.NOT_FOUND).body("The causes are:\n" + causes());
        } else if (database == null) {
            return ResponseEntity.status(HttpStatus.CONFLICT)
                    .body("This cause alters a role, which the demo does only on its own PostgreSQL.\n");
        } else {
            heal();
            database.administer(sabotage);
            pool.getHikariPoolMXBean().softEvictConnections();
        }
        return ResponseEntity.ok("Staged. Watch " + customers.baseUrl() + "/actuator/poolguard\n");
    }

    @PostMapping("/heal")
    synchronized String heal() throws SQLException {
        if (rush != null) {
            rush.cancel(false);
        }
        shop.returnLeaked();
        if (database != null) {
            database.administer("alter role shop login connection limit -1");
        }
        return "Healed.\n";
    }
}
