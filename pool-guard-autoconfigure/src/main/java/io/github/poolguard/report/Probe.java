package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.Address;
import io.github.poolguard.tracking.Dialect;
import io.github.poolguard.tracking.PoolerConsole;
import io.github.poolguard.tracking.Refusal;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the server for all pools with one URL and user, and knows when to do so again. */
final class Probe {

    private static final long SECOND = 1_000_000_000L;
    private static final int FEW_SLOTS = 2;
    private static final int ATTEMPTS_WHILE_IDLE = 3;

    final Address address;
    private final @Nullable PoolerConsole console;
    private final LongSupplier clock;

    private volatile HikariDataSource pool;
    private volatile ServerSight sight;
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicReference<@Nullable String> replaced = new AtomicReference<>();
    private volatile boolean pressed;

    // The sampler's own.
    private boolean used;
    private long pressedAt;
    private int pressedReadings;

    Probe(HikariDataSource pool, Address address, @Nullable PoolerConsole console, LongSupplier clock) {
        this.console = console;
        this.pool = pool;
        this.address = address;
        this.clock = clock;
        this.sight = address.dialect() != Dialect.OTHER ? ServerSight.PENDING : ServerSight.UNREADABLE;
    }

    ServerSight sight() {
        return sight;
    }

    boolean pressed() {
        return pressed;
    }

    boolean failing() {
        return failures.get() > 0;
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

    /** The pool can connect again, so a long back-off has lost its reason, unless that was a lack of slots. */
    void poolConnected() {
        Refusal refusal = sight.refusal();
        if (refusal != null && !refusal.isLimit()) {
            failures.updateAndGet(count -> Math.min(count, 1));
            used = true;
        }
    }

    boolean isDue(long now) {
        ServerSight last = sight;
        if (!last.readable() || last.triedAt() == 0) {
            return last.readable();
        }
        // An idle application is left alone, so that a serverless database can sleep.
        boolean wanted = used || pressed || (last.reading() == null && failures.get() < ATTEMPTS_WHILE_IDLE);
        return wanted && now - last.triedAt() >= pause(last);
    }

    private long pause(ServerSight last) {
        Refusal refusal = last.refusal();
        if (failing()) {
            long limit = pressed ? (refusal != null && refusal.isLimit() ? 10 : 4) : 120;
            return Math.min(limit, 1L << Math.min(failures.get(), 7)) * SECOND;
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
        ServerSight next = new Visit(pool, address.dialect(), console, clock).after(last, pressed);
        if (last.reading() != null
                && next.reading() != null
                && !last.reading().identity().equals(next.reading().identity())) {
            replaced.set(last.reading().identity());
        }
        sight = next;
        if (next.readAt() != last.readAt() || (next.pooler() != null && next.refusal() == null)) {
            failures.set(0);
        } else {
            failures.incrementAndGet();
        }
    }

    /** Returns and forgets the identity of a server that this probe has found replaced. */
    @Nullable
    String takeReplaced() {
        return replaced.getAndSet(null);
    }

    /** Has an idle pool look again, when another has seen its server restart or fail over. */
    void recheck(Set<String> replacedServers) {
        ServerReading reading = sight.reading();
        used |= reading != null && replacedServers.contains(reading.identity());
    }
}
