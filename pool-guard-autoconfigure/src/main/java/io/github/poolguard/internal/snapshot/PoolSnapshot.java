package io.github.poolguard.internal.snapshot;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that tracking knows of one pool at one moment. Immutable.
 *
 * @param at the time on the tracker's clock
 * @param tracked false if only Hikari's gauges are read
 * @param borrows since sampling began; for an untracked pool, the times that a connection was seen in use
 * @param latest the time since the snapshot before
 * @param window the span of the Little's Law figures, without sites
 * @param recent the span to diagnose from
 * @param sites the span of the call sites and units of work that are shown
 * @param baseline earlier calm times; only filled in while the pool is not calm
 * @param holders oldest first
 * @param waiters by unit of work, most first
 * @param nestedWaiters the waiters that already hold a connection
 * @param peakInUse the most holders and waiters at once in all {@code observedSeconds}
 */
public record PoolSnapshot(
        long at,
        boolean tracked,
        Gauges gauges,
        Pressure pressure,
        long borrows,
        Period latest,
        Period window,
        Period recent,
        Period sites,
        Period baseline,
        List<OpenHold> holders,
        List<Waiters> waiters,
        int nestedWaiters,
        @Nullable Nesting nesting,
        List<CallSighting> calls,
        List<SessionUse> sessionUses,
        int peakInUse,
        double observedSeconds) {

    public List<OpenHold> holders(HoldState state) {
        return holders.stream().filter(holder -> holder.state() == state).toList();
    }

    public Map<String, Integer> waitersByWork() {
        return waiters.stream().collect(Collectors.toMap(Waiters::work, Waiters::count));
    }

    public List<OpenHold> stuck() {
        return holders.stream().filter(OpenHold::stuck).toList();
    }

    /** The leaked connections, and those that may turn out to be. */
    public List<OpenHold> leftBehind() {
        return holders.stream()
                .filter(hold -> hold.state() == HoldState.LEAKED || hold.state() == HoldState.OWNER_ENDED)
                .toList();
    }

    /** The pool's size less the connections that are held on purpose. */
    public int capacity() {
        return gauges.maximum() - holders(HoldState.HELD_ON_PURPOSE).size();
    }

    /** Returns who had a session at a given time, or else closest to it. */
    public Optional<SessionUse> sessionUse(long backendId, long time) {
        return sessionUses.stream()
                .filter(use -> use.backendId() == backendId)
                .min(Comparator.comparingLong(use -> Math.max(use.from() - time, time - use.to())));
    }
}
