package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.pool.WatchedPool;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.tracking.PoolTracker;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands between the loop and one pool's monitor, so that whatever that throws costs only this pool. For the sampler's thread only. */
final class IsolatedPool {

    private static final Gauges UNREAD = new Gauges(false, 0, 0, 0, 0, 0, 0, Gauges.Supply.AT_REST);

    /**
     * The pool's part of one report.
     *
     * @param state absent if it could not be examined
     * @param blind whether its risk is unknown because of a fault
     */
    record Outcome(
            PoolReport report,
            List<Finding> findings,
            @Nullable PoolState state,
            boolean blind) {}

    final WatchedPool watched;
    private final Supplier<PoolMonitor> monitors;
    private final Faults faults;
    private @Nullable PoolMonitor monitor;

    IsolatedPool(WatchedPool watched, Supplier<PoolMonitor> monitors, Faults faults) {
        this.watched = watched;
        this.monitors = monitors;
        this.faults = faults;
    }

    /** Makes the monitor, and makes it anew once the pool's borrows can no longer be tracked. */
    void refresh() {
        if (monitor == null || monitor.tracks() != (watched.gaugesOnlyBecause() == null)) {
            faults.run("read the settings", () -> monitor = monitors.get());
        }
    }

    Optional<PoolMonitor> monitor() {
        return Optional.ofNullable(monitor);
    }

    /** Samples the pool, and returns whether trouble has begun that should not wait for the next report. */
    boolean tick(Jvm jvm) {
        try {
            return monitor != null && monitor.tick(jvm.now());
        } catch (Throwable thrown) {
            faults.note("take a sample", thrown);
            return false;
        }
    }

    Outcome examine(BiFunction<PoolMonitor, Faults, PoolState> examination) {
        PoolTracker tracker = watched.tracker();
        Optional.ofNullable(tracker == null ? null : tracker.takeFault())
                .ifPresent(thrown -> faults.note("record a borrow", thrown));
        boolean samplesMissing = faults.any();
        PoolState state = faults.attempt(
                        "work out the risk",
                        () -> monitor().map(each -> examination.apply(each, faults)),
                        Optional.<PoolState>empty())
                .orElse(null);
        if (state == null) {
            Gauges gauges = faults.attempt("read Hikari's gauges", () -> HikariPools.gauges(watched.pool()), UNREAD);
            return new Outcome(
                    UnknownReports.pool(gauges),
                    faults.take(watched.name(), null).stream().toList(),
                    null,
                    true);
        }
        Finding fault = faults.take(watched.name(), null).orElse(null);
        if (fault == null) {
            return new Outcome(state.report(), state.findings(), state, false);
        }
        // Trouble that was seen is still true. Calm is not, with samples missing.
        boolean blind = samplesMissing && !state.report().risk().atLeast(Risk.ELEVATED);
        PoolReport report = blind ? UnknownReports.pool(state.report()) : state.report();
        List<Finding> findings = Stream.concat(state.findings().stream(), Stream.of(fault))
                .sorted(FindingBuilder.WORST_FIRST)
                .toList();
        return new Outcome(
                report,
                findings,
                new PoolState(
                        state.facts(),
                        report,
                        findings,
                        state.cause(),
                        state.recovering(),
                        state.advice(),
                        state.history()),
                blind);
    }
}
