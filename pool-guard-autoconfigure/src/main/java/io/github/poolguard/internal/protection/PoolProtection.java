package io.github.poolguard.internal.protection;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.Protection;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.tracking.PoolObserver;
import io.github.poolguard.internal.tracking.PoolTracker;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Protects one pool: feeds its gate with what is measured, and reclaims its leaks. For the sampler's thread only. */
public final class PoolProtection {
    /** A fault such as a full heap may pass, so after this long a new gate is tried. */
    private static final long REST_AFTER_A_FAULT = Nanos.seconds(60);

    /** A leak that is being reclaimed is still a leak, and is reported for this long after the last eviction. */
    private static final long LEAK_MEMORY = Nanos.seconds(600);

    /**
     * What the pools of one application share.
     *
     * @param names gives a hold's unit of work, on any thread
     */
    public record Shared(
            ProtectionSettings settings, RequestThreads threads, Function<Hold, String> names, LongSupplier clock) {}

    private final Shared shared;
    private final HikariDataSource pool;
    private final PoolTracker tracker;
    private final PoolObserver observer;
    private final Toll toll = new Toll();
    private String name;
    private BorrowGate gate;
    private GatedBorrows borrows;
    private long soundAt;
    private @Nullable OpenHold lastReclaimed;
    private long reclaimedAt;

    public PoolProtection(
            Shared shared, String name, HikariDataSource pool, PoolTracker tracker, PoolObserver observer) {
        this.shared = shared;
        this.name = name;
        this.pool = pool;
        this.tracker = tracker;
        this.observer = observer;
        install();
    }

    private void install() {
        Duration maxWait = shared.settings.maxWait();
        gate = new BorrowGate(
                new AdmissionPolicy(maxWait.toNanos(), shared.threads, Capacity.of(observer.gauges(), false, 0)),
                shared.names,
                this::poolAnswers,
                shared.clock);
        borrows = new GatedBorrows(name, pool, gate, shared.names, maxWait);
        tracker.admitThrough(borrows);
    }

    private boolean poolAnswers() {
        return !pool.isClosed() && !HikariPools.isSuspended(pool.getHikariPoolMXBean());
    }

    /** Follows each sample of the pool. */
    public void tick(long now) {
        if (gate.fault() == null) {
            soundAt = now;
        } else if (now - soundAt >= REST_AFTER_A_FAULT) {
            install();
        }
        gate.tick(
                Capacity.of(
                        observer.gauges(), observer.pressure().slowToFill(), observer.withoutPermit(gate::hasGiven)),
                now);
        Duration unused = shared.settings.reclaimAfter();
        if (unused != null) {
            for (OpenHold leak : observer.reclaim(unused)) {
                toll.addReclaimed(leak);
                lastReclaimed = leak;
                reclaimedAt = now;
            }
        }
    }

    /** Takes in a snapshot with its diagnosis, and says what protection is doing. */
    public Protection follow(String latestName, PoolSnapshot snapshot, @Nullable Finding cause) {
        name = latestName;
        borrows.explain(name, cause);
        toll.addRefusals(snapshot.latest());
        BorrowGate.Standing standing = gate.measure(snapshot.recent(), snapshot.nesting());
        boolean active = gate.isActive();
        return toll.report(active, active ? standing.reserved() : 0, standing.limited());
    }

    /** Why borrows are passing straight to Hikari, if that is for a fault of its own. */
    public Optional<Throwable> fault() {
        return Optional.ofNullable(gate.fault());
    }

    public Optional<OpenHold> latelyReclaimed(long now) {
        return Optional.ofNullable(lastReclaimed).filter(_ -> now - reclaimedAt < LEAK_MEMORY);
    }

    public void close() {
        gate.stop();
    }
}
