package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.internal.database.Contention;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.SessionUse;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.support.Ranking;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the server lately showed of one pool's own sessions.
 *
 * @param running those that were running a statement, over all looks
 */
record Sessions(Contention contention, List<Contention.Running> running) {

    /** The probe reads more often than this during trouble, so an older reading is from before it. */
    static final double FRESH_SECONDS = 10;

    /** From the first look of a reading to its end. */
    private static final double READING_SECONDS = 0.5;

    static Optional<Sessions> of(PoolFacts c) {
        Contention contention = c.server().contention().orElse(null);
        if (contention == null || c.server().readingAge(c.pool().at()) > FRESH_SECONDS) {
            return Optional.empty();
        }
        Set<Long> ours = c.pool().sessionUses().stream()
                .map(SessionUse::backendId)
                .filter(id -> id != 0)
                .collect(Collectors.toSet());
        // A proxy's ids are not the server's, so there the role's sessions stand in for the pool's.
        boolean joinable = c.server().sharesSessionIds() && !ours.isEmpty();
        return Optional.of(new Sessions(
                contention,
                contention.running().stream()
                        .filter(session -> !joinable || ours.contains(session.id()))
                        .toList()));
    }

    /** The statements that the server was running, on average. */
    double meanRunning() {
        return (double) running.size() / contention.looks();
    }

    /** Whether the role may see what all of the pool's sessions are doing. */
    boolean areAllVisible(PoolFacts c) {
        return c.pool().holders().stream().noneMatch(hold -> contention.hidden().contains(hold.backendId()));
    }

    /** The holders that have been in one call for this long and all through the reading, which the server did not show. */
    List<OpenHold> unseenCalls(PoolFacts c, double seconds) {
        double since = Math.max(seconds, c.server().readingAge(c.pool().at()) + READING_SECONDS);
        List<OpenHold> calls = c.pool().holders().stream()
                .filter(hold -> hold.inDriver() && hold.unchangedSeconds() >= since)
                .toList();
        Set<Long> busy = new HashSet<>(contention.hidden());
        contention.running().forEach(session -> busy.add(session.id()));
        if (!c.server().sharesSessionIds() || calls.stream().anyMatch(hold -> hold.backendId() == 0)) {
            return calls.stream().skip(busy.size()).toList();
        }
        // With some of them running here, one that is absent may be running on another server behind the same name.
        boolean spread = calls.stream().anyMatch(hold -> busy.contains(hold.backendId()));
        return calls.stream()
                .filter(hold -> !busy.contains(hold.backendId())
                        && (!spread || contention.idle().contains(hold.backendId())))
                .toList();
    }

    /** The holder whose session heads a chain of lock waits, if it is this pool's and was open at the reading. */
    static Optional<OpenHold> holderOf(PoolFacts c, Contention.Blocker blocker) {
        double age = Nanos.toSeconds(c.pool().at() - blocker.at());
        return c.pool().holders().stream()
                .filter(hold -> c.server().sharesSessionIds()
                        && blocker.id() != 0
                        && hold.backendId() == blocker.id()
                        && hold.ageSeconds() >= age)
                .findFirst();
    }

    /** How many of the pool's connections wait for a database lock that such a holder has. */
    static double lockedBehind(PoolFacts c, Predicate<OpenHold> holders) {
        return of(c).map(sessions -> (double) sessions.blockers()
                                .filter(blocker ->
                                        holderOf(c, blocker).filter(holders).isPresent())
                                .count()
                        / sessions.contention.looks())
                .orElse(0.0);
    }

    /** One for each sighting of a lock wait that could be traced. */
    Stream<Contention.Blocker> blockers() {
        return waitingForLocks().stream()
                .map(session -> contention.blockers().get(session.id()))
                .filter(Objects::nonNull);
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

    /** Whether the reading was taken before this site took to the pool, and so cannot clear it of lock waits. */
    static boolean wereReadBefore(PoolFacts c, Site site) {
        long readAt = c.pool().at()
                - Nanos.seconds(
                        Math.min(FRESH_SECONDS, c.server().readingAge(c.pool().at())));
        List<SessionUse> uses = c.pool().sessionUses();
        Predicate<SessionUse> begun = use -> use.from() <= readAt;
        List<SessionUse> own =
                uses.stream().filter(use -> use.site().equals(site)).toList();
        // With no use at all from before it, the record may merely not reach back so far.
        return of(c).isPresent()
                && !own.isEmpty()
                && own.stream().noneMatch(begun)
                && uses.stream().anyMatch(begun);
    }

    /** Whether the server knows nothing of many calls that are under way, which may then be on dead sockets. */
    static boolean missCalls(PoolFacts c) {
        return of(c).filter(seen -> c.significant(seen.unseenCalls(c, 0).size()))
                .isPresent();
    }
}
