package io.github.poolguard.internal.tracking;

import com.example.support.Contexts;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.work.Work;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A real pool, tracked on a clock that the test moves. */
final class Bench implements AutoCloseable {

    static final long MILLI = 1_000_000;

    final AtomicLong clock = new AtomicLong(1);
    final HikariDataSource pool;
    final PoolTracker tracker;
    final PoolObserver observer;
    volatile Work owner;
    final RemoteCalls calls = new RemoteCalls(clock::get);

    private final ThreadInspector inspector = new ThreadInspector(
            new CodeReader(List.of("com.example"), getClass().getClassLoader()));

    Bench(int size) throws SQLException {
        pool = Contexts.h2().pool(size);
        pool.setConnectionTimeout(250);
        pool.getConnection().close();
        tracker = new PoolTracker(pool, () -> owner, clock::get);
        observer = new PoolObserver(
                () -> HikariPools.gauges(pool), tracker, inspector, DatabaseKind.OTHER, Duration.ofSeconds(60), 0.65);
        tick();
    }

    void tick() {
        inspector.renew(calls);
        observer.tick(clock.get());
    }

    /** Lets time pass as the sampler would see it, and returns the last snapshot. */
    PoolSnapshot pass(double seconds) {
        PoolSnapshot snapshot = null;
        for (int ticks = (int) Math.round(seconds * 10); ticks > 0; ticks--) {
            clock.addAndGet(100 * MILLI);
            tick();
            if (ticks % 10 == 1) {
                snapshot = observer.snapshot();
            }
        }
        return snapshot;
    }

    PoolSnapshot snapshot() {
        tick();
        return observer.snapshot();
    }

    @Override
    public void close() {
        pool.close();
    }

    static Work request(String name) {
        return new Work(Work.Kind.REQUEST, () -> name);
    }
}
