package com.example.staged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Database;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Relay;
import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.RiskChangedEvent;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pool cannot supply working connections. Each fix is applied as printed. */
@Tag("outages")
@Execution(ExecutionMode.CONCURRENT)
class SupplyOutagesTest {
    private final Database database = Postgres.shared().newDatabase();

    @Test
    void socketsGoDeadUnderLoad() throws IOException {
        try (Relay relay = new Relay(database.port())) {
            Database relayed = database.onPort(relay.port());
            Finding finding;
            try (Scene scene = Scene.patient(relayed, 4)) {
                scene.requests("search", 100);
                scene.settle();
                relay.forgetAll();
                finding = scene.expect("dead-connections", null);
                relay.cutAll();
            }
            assertThat(finding.fix()).contains("socketTimeout=").doesNotContain("EXPLAIN");
            try (Scene scene = Scene.withFix(relayed, 4, finding)) {
                try (Load busy = scene.requests("search", 100)) {
                    await().until(() -> busy.completed() > 200);
                    relay.forgetAll();
                    scene.expect("dead-connections", null);
                }
                scene.expectRecovery("dead-connections", 85);
            }
        }
    }

    @Test
    void aFirewallDropsIdleSockets() throws IOException {
        try (Relay relay = new Relay(database.port())) {
            Database relayed = database.onPort(relay.port());
            Finding finding;
            try (Scene scene = Scene.patient(relayed, 9)) {
                dropWhileIdle(scene, relay);
                finding = scene.expect("dead-connections", null);
                assertThat(scene.report().headroom()).isNull();
                relay.cutAll();
            }
            assertThat(finding.fix()).contains("keepalive-time=", "max-lifetime=");
            try (Scene scene = Scene.withFix(relayed, 9, finding)) {
                // Unmended, nine checks of five seconds outlast the timeout.
                Load request = dropWhileIdle(scene, relay);
                await().atMost(Duration.ofSeconds(15)).until(() -> request.completed() == 1);
            }
        }
    }

    private static Load dropWhileIdle(Scene scene, Relay relay) {
        scene.innocent.close();
        // Hikari checks only connections that have been idle for half a second.
        await().pollDelay(Duration.ofSeconds(1)).until(() -> scene.report().active() == 0);
        relay.forgetAll();
        return scene.tasks(0.01, scene.orders::browse);
    }

    @Test
    void theConnectingThreadHangsInALogin() throws IOException {
        try (Relay relay = new Relay(database.port())) {
            Database relayed = database.onPort(relay.port());
            Finding finding;
            try (Scene scene = Scene.patient(relayed, 4)) {
                hangOneLogin(scene, relay);
                finding = scene.expect("slow-connect", null);
                relay.cutAll();
            }
            assertThat(finding.evidence()).containsEntry("kind", "stuck");
            try (Scene scene = Scene.withFix(relayed, 4, finding)) {
                hangOneLogin(scene, relay);
                await().atMost(Duration.ofSeconds(25))
                        .until(() -> scene.pool.getHikariPoolMXBean().getTotalConnections() == 4);
            }
        }
    }

    private static void hangOneLogin(Scene scene, Relay relay) {
        scene.settle();
        int before = relay.accepted();
        relay.mode(Relay.Mode.HANGING);
        scene.pool.getHikariPoolMXBean().softEvictConnections();
        await().pollDelay(Duration.ofMillis(500)).until(() -> relay.accepted() > before);
        relay.mode(Relay.Mode.OPEN);
    }

    @Test
    void aShrunkenPoolOpensConnectionsTooSlowlyForARush() throws IOException {
        String[] slowLogins = {
            "spring.datasource.hikari.minimum-idle=1", "spring.datasource.hikari.connection-init-sql=select pg_sleep(1)"
        };
        Finding finding;
        try (Scene scene = Scene.patient(database, 10, slowLogins)) {
            scene.billing("remind", 50);
            finding = scene.expect("slow-connect", null);
        }
        try (Scene scene = Scene.withFix(database, 10, finding, slowLogins)) {
            scene.expectToCarry(scene.billing("remind", 50));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuspendedPool(boolean halfwayThroughAChangeOfPassword) {
        try (Scene scene = Scene.patient(database, 4, "spring.datasource.hikari.allow-pool-suspension=true")) {
            scene.settle();
            scene.pool.getHikariPoolMXBean().suspendPool();
            try {
                if (halfwayThroughAChangeOfPassword) {
                    scene.pool.getHikariPoolMXBean().softEvictConnections();
                }
                assertThat(scene.expect("pool-suspended", null).fix()).contains("resumePool()");
                assertThat(scene.report().recommendedSize()).isEqualTo(4);
            } finally {
                scene.pool.getHikariPoolMXBean().resumePool();
            }
            scene.expectRecovery("pool-suspended", 30);
        }
    }

    @Test
    void raisingTheMinimumIsNoTrouble() {
        try (Scene scene = Scene.patient(database, 10, "spring.datasource.hikari.minimum-idle=2")) {
            scene.pool.getHikariConfigMXBean().setMinimumIdle(8);
            scene.expectToCarry(scene.innocent);
            assertThat(scene.events).extracting(RiskChangedEvent::current).isSubsetOf(Risk.LOW);
        }
    }

    @Test
    void theBacklogOfRefusedLoginsIsNoCause() {
        try (Scene scene = Scene.patient(database, 3)) {
            scene.requests("search", 60);
            scene.settle();
            database.admin().execute("alter role " + database.user() + " nologin");
            scene.pool.getHikariPoolMXBean().softEvictConnections();
            scene.expect("database-unreachable", null);
            await().atMost(Duration.ofSeconds(20)).until(() -> scene.report().waiting() > 150);
            database.admin().execute("alter role " + database.user() + " login");
            scene.expectRecovery("database-unreachable", 45);
        }
    }
}
