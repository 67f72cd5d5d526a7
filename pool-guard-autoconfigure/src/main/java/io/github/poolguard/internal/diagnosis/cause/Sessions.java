package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.internal.database.Contention;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.SessionUse;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the server lately showed of one pool's own sessions.
 *
 * @param running those that were running a statement, over all looks
 */
record Sessions(Contention contention, List<Contention.Running> running) {

    /** The probe reads more often than this during trouble, so an older reading is from before it. */
    static final double FRESH_SECONDS = 10;

    static Optional<Sessions> of(PoolFacts c) {
        ServerReading reading = c.server().reading();
        Contention contention = reading == null ? null : reading.contention();
        if (contention == null || c.server().readingAge(c.pool().at()) > FRESH_SECONDS) {
            return Optional.empty();
        }
        Set<Long> ours = c.pool().sessionUses().stream()
                .map(SessionUse::backendId)
                .filter(id -> id != 0)
                .collect(Collectors.toSet());
        // A proxy's ids are not the server's, so there the role's sessions stand in for the pool's.
        boolean joinable = !c.server().proxied() && !ours.isEmpty();
        return Optional.of(new Sessions(
                contention,
                contention.running().stream()
                        .filter(session -> !joinable || ours.contains(session.id()))
                        .toList()));
    }

    List<Contention.Running> waitingForLocks() {
        return running.stream().filter(Contention.Running::waitsForLock).toList();
    }

    /** The part of the database time that is lock waits. One sighting may be chance. */
    double lockShare() {
        int waits = waitingForLocks().size();
        return waits < 2 ? 0 : (double) waits / running.size();
    }

    /** The sessions that were computing, on average. */
    double onCpu() {
        return (double) running.stream().filter(Contention.Running::onCpu).count() / contention.looks();
    }

    /** Where the sessions that wait for locks were borrowed, commonest first. */
    List<Site> waitingSites(PoolFacts c) {
        return Ranking.byCount(waitingForLocks().stream()
                .flatMap(session -> c.pool().sessionUse(session.id(), session.at()).stream())
                .map(SessionUse::site)
                .filter(site -> site.culprit() != null));
    }
}
