package io.github.poolguard.internal.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.internal.budget.Fleet;
import io.github.poolguard.internal.budget.Fleets;
import io.github.poolguard.internal.budget.Surge;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.spring.PoolProxies;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.support.Jvm;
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

    final Guard runner;
    final PoolGuard guard;
    final List<RiskChangedEvent> events = new CopyOnWriteArrayList<>();

    final Settings settings = new Settings(
            Duration.ofSeconds(60),
            0.65,
            0.05,
            new Fleets(new Fleet(1, new Surge(0, false), null, List.of(), false, false), List.of(), 1),
            null,
            0.5,
            Map.of(),
            new AcceptedFindings(List.of()),
            null);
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
                task -> {
                    // Here, since an executor starts its threads without calling start().
                    onThreadStart.run();
                    return new Thread(task);
                }));
        PoolProxies proxies = new PoolProxies(registry, null);
        runner = new Guard(registry, settings);
        guard = new DefaultPoolGuard(runner, (name, pool) -> proxies.guard(name, pool, null));
        runner.listen(events::add);
    }

    HikariDataSource watch(HikariDataSource pool) {
        pools.add(pool);
        return guard.watch("pool", pool);
    }

    void start() {
        runner.start(
                settings,
                new Application(false, false, null, null, 0, false, Map.of(), List.of(), List.of()),
                new CodeReader(List.of(), null));
    }

    @Override
    public void close() {
        runner.stop();
        pools.forEach(HikariDataSource::close);
    }
}
