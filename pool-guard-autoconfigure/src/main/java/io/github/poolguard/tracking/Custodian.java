package io.github.poolguard.tracking;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells leaked connections from those that are handed over or held on purpose. Age alone never makes a leak. */
final class Custodian {

    private static final long UNUSED = Nanos.seconds(0.25);
    private static final long PATIENCE = Nanos.seconds(5);
    private static final long PATIENCE_WHILE_DRAINING = Nanos.seconds(2);
    private static final double DRAINING_SHARE = 0.4;
    private static final long SETTLED = Nanos.seconds(1);
    private static final long RESIDENT = Nanos.seconds(30);
    private static final int GROWING = 3;
    private static final int MAX_SITES = 100;
    private static final Pattern SESSION_STATE =
            Pattern.compile("(?i)^\\s*listen\\s|advisory_lock|\\bget_lock\\s*\\(|sp_getapplock|dbms_lock\\.");

    /** The longest that a site's orphans have lately lain unused before they came back. */
    private record Handover(long unusedNanos, long seenAt) {}

    private final Map<Site, Handover> handovers = new HashMap<>();

    void returned(HoldNotes notes, long now) {
        if (notes.unownedSince() != 0 && handovers.size() < MAX_SITES) {
            Handover latest = new Handover(now - notes.lastUsedAt, now);
            handovers.merge(
                    notes.site(),
                    latest,
                    (known, fresh) -> 2 * fresh.unusedNanos > known.unusedNanos
                            ? new Handover(Math.max(known.unusedNanos, fresh.unusedNanos), now)
                            : known);
        }
    }

    void judge(List<HoldNotes> held, long now, int poolSize) {
        handovers.values().removeIf(handover -> now - handover.seenAt > PATIENCE);
        List<HoldNotes> old = new ArrayList<>(held);
        old.removeIf(notes -> now - notes.hold.acquiredAt() < UNUSED);
        if (old.isEmpty()) {
            return;
        }
        Map<Site, Integer> perSite = new HashMap<>();
        int passed = 0;
        for (HoldNotes notes : old) {
            perSite.merge(notes.site(), 1, Integer::sum);
            notes.sessionState |= keepsSessionState(notes.hold.firstSql) || keepsSessionState(notes.hold.sql);
            passed += notes.passedAt != 0 ? 1 : 0;
        }
        List<HoldNotes> orphans = new ArrayList<>();
        boolean leaking = false;
        for (HoldNotes notes : old) {
            boolean leaked = notes.custody == Custody.LEAKED;
            if (isParked(notes, now, perSite.getOrDefault(notes.site(), 1), poolSize)) {
                notes.custody = Custody.PARKED;
            } else if (isOrphan(notes, now, passed >= GROWING, leaked)) {
                leaking |= leaked;
                notes.custody = leaked ? Custody.LEAKED : Custody.ORPHANED;
                orphans.add(notes);
            } else {
                notes.custody = Custody.WORKING;
            }
        }
        long patience = orphans.size() >= Math.max(2, DRAINING_SHARE * poolSize) ? PATIENCE_WHILE_DRAINING : PATIENCE;
        leaking |= orphans.stream().anyMatch(notes -> now - Math.max(notes.lastUsedAt, notes.ownerEndedAt) >= patience);
        if (leaking) {
            orphans.stream()
                    .filter(notes -> now - notes.lastUsedAt >= SETTLED)
                    .forEach(notes -> notes.custody = Custody.LEAKED);
        }
    }

    private boolean isOrphan(HoldNotes notes, long now, boolean passedAreGrowing, boolean leaked) {
        boolean unowned = notes.ownerEndedAt != 0 || (notes.passedAt != 0 && passedAreGrowing);
        Handover handover = leaked ? null : handovers.get(notes.site());
        long excused = handover == null ? UNUSED : Math.max(UNUSED, 2 * handover.unusedNanos);
        return unowned && notes.lastUsedAt <= notes.unownedSince() + UNUSED && now - notes.lastUsedAt >= excused;
    }

    private static boolean isParked(HoldNotes notes, long now, int fromSite, int poolSize) {
        Hold hold = notes.hold;
        long age = now - hold.acquiredAt();
        boolean liveRequest = hold.owner != null && notes.ownerEndedAt == 0;
        if (liveRequest || 2 * hold.driverNanos(now) > age) {
            return false;
        }
        // Many from one site are a load or a leak, also in a batch job that does all its work in a runner.
        boolean few = fromSite <= Math.max(3, poolSize / 3) && fromSite < poolSize;
        if (notes.olderThanLedger || (notes.path != null && notes.path.startup())) {
            return few || notes.sessionState;
        }
        boolean tended = notes.ownerEndedAt == 0 || notes.lastUsedAt > notes.ownerEndedAt + UNUSED;
        return few && (notes.sessionState || (tended && notes.passedAt == 0 && age >= RESIDENT));
    }

    private static boolean keepsSessionState(@Nullable String sql) {
        return sql != null
                && SESSION_STATE
                        .matcher(sql)
                        .region(0, Math.min(sql.length(), 200))
                        .find();
    }
}
