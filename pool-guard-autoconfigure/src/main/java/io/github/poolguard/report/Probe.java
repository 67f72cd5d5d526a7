package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.diagnosis.ServerSight;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.Dialect;
import io.github.poolguard.tracking.PoolerConsole;
import io.github.poolguard.tracking.Refusal;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads the server for all pools with one URL and user, and knows when to do so again. */
final class Probe {

    private static final long SECOND = 1_000_000_000L;
    private static final int FEW_SLOTS = 2;
    private static final int ATTEMPTS_WHILE_IDLE = 3;

    /** How long after a pool's own login its password is taken to be good. */
    private static final long JUST_LOGGED_IN = 2 * SECOND;

    static final Comparator<Probe> MOST_URGENT_FIRST = Comparator.comparing((Probe probe) -> !probe.pressed)
            .thenComparing(Probe::failing)
            .thenComparingLong(probe -> probe.sight.triedAt());

    final PoolNeeds needs = new PoolNeeds();
    final Dialect dialect;
    final @Nullable PoolerConsole console;
    final ProbedServer server;

    private final StartHold startHold;
    private final @Nullable String user;
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger pressedReadings = new AtomicInteger();
    private final AtomicReference<@Nullable String> replaced = new AtomicReference<>();

    /** The account that it last used. Once the pool has logged in, the probe may try that account again. */
    volatile RejectedLogins.@Nullable Account account;

    private volatile HikariDataSource pool;
    private volatile boolean poolStarted;
    private volatile ServerSight sight;
    private volatile @Nullable Throwable fault;
    private volatile boolean pressed;
    private volatile boolean used;

    // The sampler's own.
    private long pressedAt;
    private long poolConnectedAt = -JUST_LOGGED_IN;

    Probe(HikariDataSource pool, Dialect dialect, @Nullable PoolerConsole console, ProbedServer server) {
        this.pool = pool;
        this.dialect = dialect;
        this.console = dialect == Dialect.POSTGRESQL ? console : null;
        this.server = server;
        this.startHold = new StartHold(server);
        this.user = pool.getUsername();
        this.sight = dialect != Dialect.OTHER ? ServerSight.PENDING : ServerSight.UNREADABLE;
    }

    ServerSight sight() {
        return sight;
    }

    /** What the latest attempt threw, unless that was the server's or the network's doing. */
    @Nullable
    Throwable fault() {
        return fault;
    }

    boolean hasSameUserAs(Probe other) {
        return Objects.equals(user, other.user);
    }

    boolean failing() {
        return failures.get() > 0;
    }

    /** Called for each of its pools on each tick. */
    void observe(HikariDataSource from, boolean inUse, boolean underPressure, long now) {
        if (inUse) {
            used = true;
        }
        if (pool.isClosed()) {
            pool = from;
        }
        if (from == pool) {
            poolStarted = from.getHikariPoolMXBean() != null;
        }
        if (underPressure) {
            pressedAt = now;
            pressed = true;
        } else if (pressed && now - pressedAt > 3 * SECOND) {
            pressed = false;
            pressedReadings.set(0);
        }
    }

    /** The pool can connect again, so a long back-off has lost its reason, unless that was a lack of slots. */
    void poolConnected(long now) {
        poolConnectedAt = now;
        Optional.ofNullable(account).ifPresent(server.logins::accepted);
        Refusal refusal = sight.refusal();
        if (failing() && (refusal == null || !refusal.isLimit())) {
            failures.updateAndGet(count -> Math.min(count, 1));
            used = true;
        }
    }

    boolean isDue(long now) {
        ServerSight last = sight;
        if (!last.readable() || last.triedAt() == 0) {
            return last.readable();
        }
        // One failed login from each replica could lock such an account, so a calm probe follows a login of the pool's.
        if (!pressed
                && last.reading() != null
                && last.reading().locksAccount()
                && now - poolConnectedAt > JUST_LOGGED_IN) {
            return false;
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
        if (pressedReadings.get() == 0) {
            return SECOND / 2;
        }
        return (fewSlots ? 8 : pressedReadings.get() < 8 ? 2 : 4) * SECOND;
    }

    /** Does the I/O, on a thread that may block. It stays due if its pool is in the middle of starting. */
    void read() throws InterruptedException {
        try {
            if (poolStarted || !startHold.poolIsStarting()) {
                visit();
            }
        } catch (RuntimeException | Error thrown) {
            fault = thrown;
            failures.incrementAndGet();
            ServerSight last = sight;
            sight = new ServerSight(
                    true, last.reading(), last.readAt(), null, null, Visit.faulted(thrown), server.jvm.now());
        }
    }

    private void visit() throws InterruptedException {
        ServerSight last = sight;
        // While the server is silent, holding the pool back would only add our timeout to the borrower's.
        boolean hold = !poolStarted && last.refusal() != Refusal.SILENT;
        Visit visit = new Visit(this, pool, hold ? startHold : null);
        ServerSight next = visit.after(last, pressed);
        if (next == null) {
            return;
        }
        used = false;
        pressedReadings.addAndGet(pressed ? 1 : 0);
        fault = visit.fault();
        if (last.reading() != null
                && next.reading() != null
                && !last.reading().identity().equals(next.reading().identity())) {
            replaced.set(last.reading().identity());
        }
        if (next.readAt() != last.readAt() || (next.pooler() != null && next.refusal() == null)) {
            failures.set(0);
        } else {
            failures.incrementAndGet();
        }
        sight = next;
    }

    /** Returns and forgets the identity of a server that this probe has found replaced. */
    @Nullable
    String takeReplaced() {
        return replaced.getAndSet(null);
    }

    /** Has an idle pool look again, when another has seen its server restart or fail over. */
    void recheck(Set<String> replacedServers) {
        ServerReading reading = sight.reading();
        if (reading != null && replacedServers.contains(reading.identity())) {
            used = true;
        }
    }
}
