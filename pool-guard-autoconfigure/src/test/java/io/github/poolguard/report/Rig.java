package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.budget.Fleet;
import io.github.poolguard.budget.Surge;
import io.github.poolguard.diagnosis.Application;
import io.github.poolguard.spring.PoolProxies;
import io.github.poolguard.spring.Requests;
import io.github.poolguard.tracking.CodeReader;
import io.github.poolguard.tracking.Jvm;
import io.github.poolguard.tracking.PoolRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A running guard on a JVM whose clocks and threads the test can break. */
final class Rig implements AutoCloseable {

    volatile Runnable onClockRead = () -> {};
    volatile Runnable onThreadStart = () -> {};
    volatile Duration steadyShift = Duration.ZERO;
    volatile Duration wallShift = Duration.ZERO;

    final Guard guard;
    final List<RiskChangedEvent> events = new CopyOnWriteArrayList<>();

    final Settings settings = new Settings(
            Duration.ofSeconds(60),
            0.65,
            0.05,
            new Fleet(1, new Surge(0, false), null, List.of(), false),
            List.of(),
            null,
            1,
            0.5,
            Map.of());
    private final List<HikariDataSource> pools = new ArrayList<>();

    Rig() {
        Jvm real = Jvm.real();
        PoolRegistry registry = new PoolRegistry(new Jvm(
                () -> {
                    onClockRead.run();
                    return real.now() + steadyShift.toNanos();
                },
                () -> {
                    onClockRead.run();
                    return Instant.now().plus(wallShift);
                },
                task -> new Thread(task) {
                    @Override
                    public void start() {
                        onThreadStart.run();
                        super.start();
                    }
                }));
        PoolProxies proxies = new PoolProxies(registry, new Requests(), null);
        guard = new Guard(registry, settings, (name, pool) -> proxies.guard(name, pool, null));
        guard.listen(events::add);
    }

    HikariDataSource watch(HikariDataSource pool) {
        pools.add(pool);
        return guard.watch("pool", pool);
    }

    void start() {
        guard.start(
                settings,
                new Application(false, false, null, false, Map.of(), List.of()),
                new CodeReader(List.of(), null));
    }

    @Override
    public void close() {
        guard.stop();
        pools.forEach(HikariDataSource::close);
    }
}
