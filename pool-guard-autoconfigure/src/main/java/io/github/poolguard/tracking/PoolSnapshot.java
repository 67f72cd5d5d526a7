package io.github.poolguard.tracking;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
 * @param sites the span of the call sites that are shown
 * @param baseline earlier calm times; only filled in while the pool is not calm
 * @param holders oldest first
 * @param nestedWaiters the waiters that already hold a connection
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
        int nestedWaiters,
        @Nullable Nesting nesting,
        List<Tenancy> tenancies) {

    public List<OpenHold> holders(Custody custody) {
        return holders.stream().filter(holder -> holder.custody() == custody).toList();
    }

    /** The pool's size less the connections that are held on purpose. */
    public int capacity() {
        return gauges.maximum() - holders(Custody.PARKED).size();
    }

    /** Returns who had a session at a given time, or else closest to it. */
    public Optional<Tenancy> tenant(long backendId, long time) {
        return tenancies.stream()
                .filter(tenancy -> tenancy.backendId() == backendId)
                .min(Comparator.comparingLong(tenancy -> Math.max(tenancy.from() - time, time - tenancy.to())));
    }
}
