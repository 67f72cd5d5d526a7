package com.example.shop;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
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
            "cross-thread-deadlock", new Rush("/shop/reserve", 80),
            "pool-too-small", new Rush("/shop/browse", 170));

    private static final Map<String, String> SABOTAGE = Map.of(
            "server-connections-exhausted", "alter role shop connection limit 2",
            "database-unreachable", "alter role shop nologin",
            "slow-connect", "alter system set pre_auth_delay = 1");

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Runnable> mishaps;
    private final Customers customers;
    private final Shop shop;
    private final Branches branches;
    private final HikariDataSource pool;
    private final @Nullable OwnDatabase database;
    private @Nullable Future<?> trouble;

    Stage(
            Customers customers,
            Shop shop,
            Repricing repricing,
            Branches branches,
            DataSource dataSource,
            @Nullable OwnDatabase database)
            throws SQLException {
        this.customers = customers;
        this.shop = shop;
        this.branches = branches;
        this.pool = dataSource.unwrap(HikariDataSource.class);
        this.database = database;
        this.mishaps = Map.of(
                "borrow-flood", () -> repeat(repricing::repriceAll, 1),
                "pool-suspended", () -> pool.getHikariPoolMXBean().suspendPool(),
                "unwatched-pools", branches::open);
    }

    @GetMapping
    String causes() {
        return Stream.of(RUSHES.keySet(), mishaps.keySet(), SABOTAGE.keySet())
                .flatMap(Set::stream)
                .sorted()
                .collect(Collectors.joining("\n", "", "\n"));
    }

    @PostMapping("/stage/{cause}")
    synchronized ResponseEntity<String> stage(@PathVariable String cause) throws SQLException {
        Rush wanted = RUSHES.get(cause);
        Runnable mishap = mishaps.get(cause);
        String sabotage = SABOTAGE.get(cause);
        if (wanted != null) {
            heal();
            shop.mendExport(false);
            trouble = customers.send(wanted.path(), wanted.perSecond());
        } else if (mishap != null) {
            heal();
            mishap.run();
        } else if (sabotage == null) {
            return ResponseEntity.status(HttpStatus.NOT_FOUND).body("The causes are:\n" + causes());
        } else if (database == null) {
            return ResponseEntity.status(HttpStatus.CONFLICT)
                    .body("This cause alters a role or the server, which the demo does only on its own PostgreSQL.\n");
        } else {
            heal();
            database.administer(sabotage);
            database.administer("select pg_reload_conf()");
            // Again and again, since even slow logins fill the pool in the end.
            repeat(pool.getHikariPoolMXBean()::softEvictConnections, 3);
        }
        return ResponseEntity.ok("Staged. Watch " + customers.baseUrl() + "/actuator/poolguard\n");
    }

    @PostMapping("/heal")
    synchronized String heal() throws SQLException {
        if (trouble != null) {
            trouble.cancel(false);
        }
        pool.getHikariPoolMXBean().resumePool();
        shop.mendExport(true);
        branches.close();
        if (database != null) {
            database.administer("alter system reset pre_auth_delay");
            database.administer("alter role shop login connection limit -1; select pg_reload_conf()");
        }
        return "Healed.\n";
    }

    /** A graceful shutdown would otherwise wait for requests that a suspended pool never lets go. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        timer.shutdownNow();
        pool.getHikariPoolMXBean().resumePool();
    }

    private synchronized void repeat(Runnable task, int pauseSeconds) {
        trouble = timer.scheduleWithFixedDelay(task, 0, pauseSeconds, TimeUnit.SECONDS);
    }
}
