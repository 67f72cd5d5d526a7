package io.github.poolguard.internal.probe;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.Pressure;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads the server for all pools that connect alike. */
public final class Probe {

    static final Comparator<Probe> MOST_URGENT_FIRST = Comparator.comparing(
                    (Probe probe) -> !probe.schedule.inTrouble())
            .thenComparing(probe -> probe.schedule.failing())
            .thenComparingLong(probe -> probe.view.triedAt());

    /**
     * What one pool did in one tick.
     *
     * @param before its gauges a tick earlier
     */
    public record PoolTick(
            HikariDataSource pool, Gauges before, Gauges gauges, Pressure pressure, LoadLevel load, boolean borrowed) {}

    final ProbeSchedule schedule = new ProbeSchedule();
    final PoolNeeds needs = new PoolNeeds();
    final DatabaseKind database;
    final @Nullable PoolerConsole console;
    final ProbedServer server;
    final HostSurvey survey;
    final boolean declaredDirect;
    private final StartHold startHold;
    private final @Nullable String user;
    private final AtomicReference<@Nullable String> replaced = new AtomicReference<>();

    /** The account that it last used. Once the pool has logged in, the probe may try that account again. */
    volatile RejectedLogins.@Nullable Account account;

    private volatile HikariDataSource pool;
    private volatile boolean poolStarted;
    private volatile ServerView view;
    private volatile @Nullable Throwable fault;

    Probe(
            HikariDataSource pool,
            Address address,
            boolean declaredDirect,
            @Nullable PoolerConsole console,
            ProbedServer server) {
        this.pool = pool;
        this.database = address.kind();
        this.survey = new HostSurvey(address.balancedHosts(), server.jvm.clock());
        this.declaredDirect = declaredDirect;
        this.console = database.mayBeBehindPgBouncer() ? console : null;
        this.server = server;
        this.startHold = new StartHold(server);
        this.user = pool.getUsername();
        this.view = database.isReadable() ? ServerView.PENDING : ServerView.UNREADABLE;
    }

    public ServerView view() {
        return view;
    }

    /** What the latest attempt threw, unless that was the server's or the network's doing. */
    @Nullable
    Throwable fault() {
        return fault;
    }

    boolean hasSameUserAs(Probe other) {
        return Objects.equals(user, other.user);
    }

    /** Called for each of its pools on each tick. */
    @SuppressWarnings("ReferenceEquality")
    public void observe(PoolTick tick, long now) {
        if (pool.isClosed()) {
            pool = tick.pool();
        }
        if (tick.pool() == pool) {
            poolStarted = pool.getHikariPoolMXBean() != null;
        }
        if (tick.borrowed()) {
            schedule.used();
        }
        // The first borrower waits for the pool's start, which is no trouble until it drags on.
        LoadLevel troubleFrom = tick.gauges().started() ? LoadLevel.WAITING : LoadLevel.SHORT;
        schedule.observe(tick.load().atLeast(troubleFrom) || tick.pressure().slowToFill(), now);
        needs.observe(tick.pool(), tick.gauges(), tick.pressure(), now);
        if (tick.gauges().total() > tick.before().total()) {
            Optional.ofNullable(account).ifPresent(server.logins::accepted);
            schedule.poolConnected(view, now);
        }
    }

    /** Does the I/O, on a thread that may block. It stays due if its pool is in the middle of starting. */
    void read() throws InterruptedException {
        try {
            if (poolStarted || !startHold.poolIsStarting()) {
                attempt();
            }
        } catch (RuntimeException | Error thrown) {
            fault = thrown;
            schedule.attempted(false);
            ServerView last = view;
            String problem = ProbeAttempt.faulted(thrown);
            view = new ServerView(true, last.readings(), last.readAt(), null, null, problem, problem, server.jvm.now());
        }
    }

    private void attempt() throws InterruptedException {
        ServerView last = view;
        // While the server is silent, holding the pool back would only add our timeout to the borrower's.
        boolean hold = !poolStarted && last.refusal() != Refusal.SILENT;
        ProbeAttempt attempt = new ProbeAttempt(this, pool, hold ? startHold : null);
        ServerView next = attempt.after(last, schedule.inTrouble());
        if (next == null) {
            return;
        }
        fault = attempt.fault();
        if (last.reading() != null
                && next.reading() != null
                && !last.reading().identity().equals(next.reading().identity())) {
            replaced.set(last.reading().identity());
        }
        schedule.attempted(next.readAt() != last.readAt() || (next.pooler() != null && next.refusal() == null));
        view = next;
    }

    /** Returns and forgets the identity of a server that this probe has found replaced. */
    @Nullable
    String takeReplaced() {
        return replaced.getAndSet(null);
    }

    /** Has an idle pool look again, when another has seen its server restart or fail over. */
    void recheck(Set<String> replacedServers) {
        ServerReading reading = view.reading();
        if (reading != null && replacedServers.contains(reading.identity())) {
            schedule.used();
        }
    }
}
