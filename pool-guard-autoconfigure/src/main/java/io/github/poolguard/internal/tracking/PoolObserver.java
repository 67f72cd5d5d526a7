package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.Recording;
import io.github.poolguard.internal.support.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sampler's side of one pool: samples it on each tick, and cuts snapshots. For the sampler's thread only. */
public final class PoolObserver {

    /** Hikari's count and ours are read a moment apart, so they must differ for several ticks. */
    private static final long UNSEEN_WAIT = Nanos.seconds(0.45);

    /** A wait of less than this part of a tick is a borrower on its way through Hikari. */
    private static final int PASSING = 20;

    /** The span to diagnose from while borrowers wait: short, so that the cause is named within seconds. */
    private static final double TROUBLED_SECONDS = 3;

    /** Otherwise longer, for a steadier sample of the sites. */
    private static final double CALM_SECONDS = 10;

    private final Supplier<Gauges> hikari;
    private final @Nullable PoolTracker tracker;
    private final @Nullable OpenHolds holds;
    private final UsageRecorder usage;
    private final ThreadInspector inspector;
    private final PressureGauge pressure = new PressureGauge();
    private final Window window;
    private final long span;
    private final double targetUtilization;

    private SamplingPolicy policy = SamplingPolicy.INITIAL;
    private Gauges gauges;
    private long tickedAt;
    private long borrows;
    private int peakInUse;
    private double observedSeconds;
    private boolean firstOfSlice;

    /** When Hikari last had no waiter that is unknown here. */
    private long waitersAgreedAt;

    /**
     * Creates an observer. With no tracker it reads only Hikari's gauges.
     *
     * @param targetUtilization above which traffic is no baseline
     */
    public PoolObserver(
            Supplier<Gauges> hikari,
            @Nullable PoolTracker tracker,
            ThreadInspector inspector,
            DatabaseKind database,
            Duration span,
            double targetUtilization) {
        this.hikari = hikari;
        this.tracker = tracker;
        this.inspector = inspector;
        this.usage = new UsageRecorder(inspector, database);
        this.holds = tracker == null ? null : new OpenHolds(tracker, inspector, usage, pressure);
        this.window = new Window(Nanos.toSeconds(span.toNanos()));
        this.span = span.toNanos();
        this.targetUtilization = targetUtilization;
        this.gauges = hikari.get();
        if (tracker != null) {
            tracker.explainTimeouts(SamplingPolicy.NO_DIAGNOSIS);
        }
    }

    /** Counts from this time, instead of from the first tick. */
    public void startAt(long time) {
        tickedAt = time;
        pressure.start(time);
    }

    /** The only way in which a report steers sampling. */
    public void follow(SamplingPolicy latest) {
        if (tracker != null && !latest.timeoutDiagnosis().equals(policy.timeoutDiagnosis())) {
            tracker.explainTimeouts(latest.timeoutDiagnosis());
        }
        policy = latest;
    }

    public void tick(long now) {
        boolean first = tickedAt == 0;
        long elapsed = first ? 1 : Math.max(1, now - tickedAt);
        tickedAt = now;
        gauges = hikari.get();
        if (first) {
            pressure.start(now);
        }
        if (window.isEmpty() && usage.slice().isIdle()) {
            // The wait for the first traffic is no measurement of it.
            usage.slice().seconds = 0;
        }
        usage.slice().seconds += Nanos.toSeconds(elapsed);
        observedSeconds += Nanos.toSeconds(elapsed);
        if (tracker == null || holds == null) {
            readGauges(now, elapsed);
        } else {
            readHolds(tracker.stacks, holds, now, elapsed, first);
        }
        peakInUse = Math.max(peakInUse, gauges.active() + pressure.waiting());
        if (pressure.callersAreCapped()) {
            usage.slice().cappedSeconds += Nanos.toSeconds(elapsed);
        }
        if (first) {
            // What ran before sampling began belongs to no slice.
            usage.cut();
            Optional.ofNullable(holds).ifPresent(OpenHolds::restartTrace);
        }
    }

    private void readGauges(long now, long elapsed) {
        Slice slice = usage.slice();
        slice.total.held += gauges.active() * Nanos.toSeconds(elapsed);
        slice.peakWaiting = Math.max(slice.peakWaiting, gauges.waiting());
        borrows += gauges.active();
        // Returns cannot be seen, so a stall is never claimed.
        pressure.returned(now);
        pressure.tick(now, elapsed, gauges, gauges.waiting(), 0, gauges.waiting() > 0 ? elapsed : 0);
    }

    private void readHolds(StackBudget stacks, OpenHolds open, long now, long elapsed, boolean first) {
        int attempts = open.advance(now, load());
        usage.slice().attempts += attempts;
        borrows += first ? 0 : attempts;
        List<FollowedHold> waiters = new ArrayList<>();
        List<FollowedHold> holders = new ArrayList<>();
        open.split(waiters, holders);
        countWaiters(waiters, holders.size(), now, elapsed, first);

        LoadLevel byWaiting = pressure().level(gauges);
        LoadLevel load = policy.load().max(byWaiting);
        boolean borrowersWait = byWaiting.atLeast(LoadLevel.WAITING);
        // A pool that is busy but serves everybody gets a closer look once a second, not on every tick.
        boolean closely = borrowersWait || (firstOfSlice && load.atLeast(LoadLevel.BUSY));
        firstOfSlice = false;
        if (borrowersWait) {
            inspector.inspectWaiters(waiters, now, gauges.active() > holders.size());
        }
        open.sample(holders, now, Nanos.toSeconds(elapsed), gauges.maximum(), closely);
        stacks.review(holders, now, load);
        stacks.refill(first ? 0 : attempts, first ? 1 : Nanos.toSeconds(elapsed), borrowersWait);
    }

    private void countWaiters(List<FollowedHold> waiters, int holders, long now, long elapsed, boolean first) {
        int waiting = waiters.size();
        long longestWait = waiters.isEmpty() ? 0 : Math.max(0, now - waiters.get(0).hold.arrivedAt);
        if (first || waiting > 0 || gauges.waiting() == 0 || gauges.active() <= holders) {
            waitersAgreedAt = now;
        } else if (now - waitersAgreedAt >= UNSEEN_WAIT) {
            // They went round the proxy, by a reference to the pool itself.
            waiting = gauges.waiting();
            longestWait = elapsed;
            pressure.returned(now);
        }
        if (gauges.waiting() > gauges.maximum()) {
            // Borrowers that found the queue of arrivals full are known to Hikari alone.
            waiting = Math.max(waiting, gauges.waiting());
        }
        if (longestWait > elapsed / PASSING) {
            usage.slice().peakWaiting = Math.max(usage.slice().peakWaiting, waiting);
        }
        int heldBack = (int) waiters.stream().filter(each -> each.hold.heldBack).count();
        pressure.tick(now, elapsed, gauges, waiting, heldBack, longestWait);
    }

    public Pressure pressure() {
        return pressure.read(tickedAt, tracker == null ? null : tracker.refusal());
    }

    /** The last report's level, or what waiting has raised it to since. */
    public LoadLevel load() {
        return policy.load().max(pressure().level(gauges));
    }

    public long borrows() {
        return borrows;
    }

    public Gauges gauges() {
        return gauges;
    }

    /** The latest borrows that arrived after the given time. */
    public Recording recording(long since) {
        return holds == null ? Recording.NONE : holds.recording(since, tickedAt, span);
    }

    /** The holders that protection has not admitted. */
    public int withoutPermit(Predicate<Admission.@Nullable Permit> valid) {
        return holds == null ? 0 : holds.withoutPermit(valid);
    }

    /** Evicts the leaked connections that have lain unused for this long, and returns them as they were. */
    public List<OpenHold> reclaim(Duration unused) {
        return holds == null ? List.of() : holds.reclaim(tickedAt, unused.toNanos());
    }

    public void close() {
        if (holds != null) {
            holds.close();
        }
    }

    /** Ends the present slice. */
    public PoolSnapshot snapshot() {
        Slice slice = usage.cut();
        firstOfSlice = true;
        Period latest = slice.period();
        Pressure present = pressure();
        boolean borrowersWait = present.level(gauges).atLeast(LoadLevel.WAITING);
        slice.calm =
                !borrowersWait && latest.perSecond(latest.usage().working()) <= targetUtilization * gauges.maximum();
        window.add(slice);
        return new PoolSnapshot(
                tickedAt,
                tracker != null,
                gauges,
                present,
                borrows,
                latest,
                window.whole(),
                borrowersWait ? window.troubled(TROUBLED_SECONDS) : window.last(CALM_SECONDS, true),
                window.sites(),
                slice.calm && policy.load() == LoadLevel.CALM && !present.recentlyFailed()
                        ? Period.NONE
                        : window.baseline(),
                holds == null ? List.of() : holds.holders(tickedAt, borrowersWait),
                holds == null ? List.of() : holds.waiters(),
                holds == null ? 0 : holds.nestedWaiters(),
                holds == null ? null : holds.nesting(tickedAt),
                holds == null ? List.of() : holds.calls(tickedAt),
                holds == null ? List.of() : holds.sessionUses(tickedAt),
                peakInUse,
                observedSeconds);
    }
}
