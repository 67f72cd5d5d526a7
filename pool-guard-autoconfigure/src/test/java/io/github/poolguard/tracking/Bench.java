package io.github.poolguard.tracking;

import com.example.support.Contexts;
import com.zaxxer.hikari.HikariDataSource;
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
    final Ledger ledger;
    volatile Owner owner;

    private final Inspector inspector =
            new Inspector(new CodeReader(List.of("com.example"), getClass().getClassLoader()));

    Bench(int size) throws SQLException {
        pool = Contexts.h2().pool(size);
        pool.setConnectionTimeout(250);
        pool.getConnection().close();
        tracker = new PoolTracker(pool, () -> owner, clock::get);
        ledger = new Ledger(pool, tracker, inspector, Dialect.OTHER, Duration.ofSeconds(60));
        tick();
    }

    void tick() {
        inspector.renew();
        ledger.tick(clock.get());
    }

    /** Lets time pass as the sampler would see it, and returns the last snapshot. */
    PoolSnapshot pass(double seconds) {
        PoolSnapshot snapshot = null;
        for (int ticks = (int) Math.round(seconds * 10); ticks > 0; ticks--) {
            clock.addAndGet(100 * MILLI);
            tick();
            if (ticks % 10 == 1) {
                snapshot = ledger.snapshot(0.65);
            }
        }
        return snapshot;
    }

    PoolSnapshot snapshot() {
        tick();
        return ledger.snapshot(0.65);
    }

    @Override
    public void close() {
        pool.close();
    }

    static final class Request implements Owner {

        volatile boolean ended;

        @Override
        public boolean ended() {
            return ended;
        }

        @Override
        public boolean suspended() {
            return false;
        }
    }
}
