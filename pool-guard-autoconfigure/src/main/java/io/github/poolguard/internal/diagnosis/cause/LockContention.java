package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.Contention;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.SessionUse;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import io.github.poolguard.internal.support.SafeText;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The pool's sessions are queueing for locks in the database. */
final class LockContention {

    private LockContention() {}

    static Optional<Finding> find(PoolFacts c) {
        return Sessions.of(c).flatMap(sessions -> {
            double connections =
                    sessions.lockShare() * c.connections(c.recent().usage().database());
            if (!c.isShort() || !c.significant(connections)) {
                return Optional.empty();
            }
            List<Site> waiting = sessions.waitingSites(c);
            return SiteShare.of(
                            c,
                            site -> waiting.isEmpty() || waiting.contains(site.site())
                                    ? site.usage().database()
                                    : 0)
                    .map(share -> describe(c, sessions, new SiteShare(connections, share.worst(), share.otherSites())));
        });
    }

    private static Finding describe(PoolFacts c, Sessions sessions, SiteShare share) {
        FindingBuilder finding = share.finding(c, FindingKind.LOCK_CONTENTION)
                .evidence(
                        "sessionsWaitingForLocks",
                        (double) sessions.waitingForLocks().size()
                                / sessions.contention().looks());
        String behind = "";
        if (!sessions.contention().exact()) {
            finding.evidence(
                    "source",
                    "a server-wide counter of lock waits, matched to our running statements; GRANT PROCESS makes it exact");
            behind = " (going by a server-wide counter)";
        }
        List<Contention.Blocker> blockers = Ranking.byCount(sessions.waitingForLocks().stream()
                .map(session -> sessions.contention().blockers().get(session.id()))
                .filter(Objects::nonNull));
        if (!blockers.isEmpty()) {
            Contention.Blocker blocker = blockers.get(0);
            Optional<SessionUse> sessionUse = c.pool().sessionUse(blocker.id(), blocker.at());
            String ours = sessionUse.map(use -> use.site().culprit()).orElse(null);
            String application = SafeText.label(blocker.application());
            finding.evidence("blockerSession", blocker.id())
                    .evidence("blockerSite", ours)
                    .evidence("blockerApplication", application)
                    .evidence("blockerState", blocker.state())
                    .evidence("blockerTransactionSeconds", blocker.transactionSeconds());
            behind = " held by "
                    + (ours != null
                            ? ours
                            : "session " + blocker.id() + (application.isEmpty() ? "" : " (" + application + ")"));
        }
        return finding.say(
                c.partOfPool(share.connections()) + " are waiting in "
                        + share.worst().place() + " for a database lock" + behind
                        + "; shorten or end the blocking transaction.",
                "Take the lock as late in the transaction as possible, and do no slow work after it. Spread writes to a hot row over several rows,"
                        + " or use SKIP LOCKED for a queue. If the blocker is a forgotten session or a migration, end it.");
    }
}
