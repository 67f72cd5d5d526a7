package io.github.poolguard.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.server.Contention;
import io.github.poolguard.tracking.SafeText;
import io.github.poolguard.tracking.Site;
import io.github.poolguard.tracking.Tenancy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The pool's sessions are queueing for locks in the database. */
final class LockContention {

    private LockContention() {}

    static Optional<Finding> find(Case c) {
        return Sessions.of(c).flatMap(sessions -> {
            double connections =
                    sessions.lockShare() * c.connections(c.recent().usage().database());
            if (!c.assessment().pressed() || !c.significant(connections)) {
                return Optional.empty();
            }
            List<Site> waiting = sessions.waitingSites(c);
            return Blame.of(
                            c,
                            site -> waiting.isEmpty() || waiting.contains(site.site())
                                    ? site.usage().database()
                                    : 0)
                    .map(blame -> describe(c, sessions, new Blame(connections, blame.worst(), blame.otherSites())));
        });
    }

    private static Finding describe(Case c, Sessions sessions, Blame blame) {
        Draft draft = blame.draft(c, "lock-contention", Draft.WORSE)
                .evidence(
                        "sessionsWaitingForLocks",
                        (double) sessions.waitingForLocks().size()
                                / sessions.contention().looks());
        String behind = "";
        if (!sessions.contention().exact()) {
            draft.evidence(
                    "source",
                    "a server-wide counter of lock waits, matched to our running statements; GRANT PROCESS makes it exact");
            behind = " (going by a server-wide counter)";
        }
        List<Contention.Blocker> blockers = Ranking.byCount(sessions.waitingForLocks().stream()
                .map(session -> sessions.contention().blockers().get(session.id()))
                .filter(Objects::nonNull));
        if (!blockers.isEmpty()) {
            Contention.Blocker blocker = blockers.get(0);
            Optional<Tenancy> tenant = c.pool().tenant(blocker.id(), blocker.at());
            String ours = tenant.map(tenancy -> tenancy.site().culprit()).orElse(null);
            String application = SafeText.label(blocker.application());
            draft.evidence("blockerSession", blocker.id())
                    .evidence("blockerSite", ours)
                    .evidence("blockerApplication", application)
                    .evidence("blockerState", blocker.state())
                    .evidence("blockerTransactionSeconds", blocker.transactionSeconds());
            behind = " held by "
                    + (ours != null
                            ? ours
                            : "session " + blocker.id() + (application.isEmpty() ? "" : " (" + application + ")"));
        }
        return draft.say(
                c.share(blame.connections()) + " are waiting in "
                        + Words.place(blame.worst().site()) + " for a database lock" + behind
                        + "; shorten or end the blocking transaction.",
                "Take the lock as late in the transaction as possible, and do no slow work after it. Spread writes to a hot row over several rows,"
                        + " or use SKIP LOCKED for a queue. If the blocker is a forgotten session or a migration, end it.");
    }
}
