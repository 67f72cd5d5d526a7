package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.server.PostgresReader;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.Address;
import io.github.poolguard.tracking.BackendIds;
import io.github.poolguard.tracking.Dialect;
import io.github.poolguard.tracking.Refusal;
import io.github.poolguard.tracking.SideConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the server for all pools with one URL and user, and knows when to do so again. */
final class Probe {

    private static final long SECOND = 1_000_000_000L;
    private static final int FEW_SLOTS = 2;
    private static final int ATTEMPTS_WHILE_IDLE = 3;

    final Address address;
    private final LongSupplier clock;

    private volatile HikariDataSource pool;
    private volatile ServerSight sight;
    private volatile int failures;
    private volatile boolean pressed;

    // The sampler's own.
    private boolean used;
    private long pressedAt;
    private int pressedReadings;

    Probe(HikariDataSource pool, Address address, LongSupplier clock) {
        this.pool = pool;
        this.address = address;
        this.clock = clock;
        this.sight = address.dialect() == Dialect.POSTGRESQL ? ServerSight.PENDING : ServerSight.UNREADABLE;
    }

    ServerSight sight() {
        return sight;
    }

    boolean pressed() {
        return pressed;
    }

    boolean failing() {
        return failures > 0;
    }

    /** Called for each of its pools on each tick. */
    void observe(HikariDataSource from, boolean inUse, boolean underPressure, long now) {
        used |= inUse;
        if (pool.isClosed()) {
            pool = from;
        }
        if (underPressure) {
            pressedAt = now;
            pressed = true;
        } else if (pressed && now - pressedAt > 3 * SECOND) {
            pressed = false;
            pressedReadings = 0;
        }
    }

    boolean isDue(long now) {
        ServerSight last = sight;
        if (!last.readable() || last.triedAt() == 0) {
            return last.readable();
        }
        // An idle application is left alone, so that a serverless database can sleep.
        boolean wanted = used || pressed || (last.reading() == null && failures < ATTEMPTS_WHILE_IDLE);
        return wanted && now - last.triedAt() >= pause(last);
    }

    private long pause(ServerSight last) {
        Refusal refusal = last.refusal();
        if (failures > 0) {
            long limit = pressed ? (refusal != null && refusal.isLimit() ? 10 : 4) : 120;
            return Math.min(limit, 1L << Math.min(failures, 7)) * SECOND;
        }
        ServerReading reading = last.reading();
        boolean fewSlots = reading != null && !reading.proxied() && reading.freeSlots() <= FEW_SLOTS;
        if (!pressed) {
            return (fewSlots ? 120 : 30) * SECOND;
        }
        if (pressedReadings == 0) {
            return SECOND / 2;
        }
        return (fewSlots ? 8 : pressedReadings < 8 ? 2 : 4) * SECOND;
    }

    void scheduled() {
        used = false;
        pressedReadings += pressed ? 1 : 0;
    }

    /** Does the I/O, on a thread that may block. */
    void read() {
        ServerSight last = sight;
        boolean connected = false;
        try (Connection connection = SideConnections.open(pool, address.dialect())) {
            connected = true;
            ServerReading reading = new PostgresReader(connection, clock).read(BackendIds.of(connection), pressed);
            long now = clock.getAsLong();
            sight = new ServerSight(true, reading, now, null, null, now);
            failures = 0;
        } catch (SQLException e) {
            Refusal refusal = Refusal.of(e);
            boolean denied = connected
                    && refusal != Refusal.SILENT
                    && !String.valueOf(e.getSQLState()).matches("08...|57P..");
            fail(
                    last,
                    denied ? null : refusal,
                    denied
                            ? "the server denied the probe's query (SQLState " + e.getSQLState() + ")"
                            : refusal.description());
        } catch (RuntimeException | LinkageError e) {
            fail(last, null, "the probe failed with " + e.getClass().getName());
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One read runs at a time.
    private void fail(ServerSight last, @Nullable Refusal refusal, String problem) {
        failures++;
        sight = new ServerSight(true, last.reading(), last.readAt(), refusal, problem, clock.getAsLong());
    }
}
