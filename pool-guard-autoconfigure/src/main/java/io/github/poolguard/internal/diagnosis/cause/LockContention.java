package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.Contention;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Ranking;
import io.github.poolguard.internal.support.SafeText;
import java.util.List;
import java.util.Optional;

/** The pool's sessions are queueing for locks in the database. */
final class LockContention {

    /** No transaction on a hot row is open for this long. */
    private static final double LINGERING_SECONDS = 3;

    private static final String HOT_ROW =
            "Take the lock as late in the transaction as possible, and do no slow work after it. Spread writes to a hot row over several rows, or use SKIP LOCKED for a queue.";

    private LockContention() {}

    static Optional<Finding> find(PoolFacts c) {
        return Sessions.of(c).flatMap(sessions -> {
            // Behind a holder that has leaked or waits for the pool itself, the lock is only a link in the chain.
            double connections =
                    sessions.lockShare() * c.connections(c.recent().usage().database())
                            - Sessions.lockedBehind(
                                    c,
                                    hold -> hold.awaits() != null
                                            || hold.state() == HoldState.LEAKED
                                            || hold.state() == HoldState.OWNER_ENDED);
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
        Place place = share.worst().statementPlace();
        FindingBuilder finding = share.finding(c, FindingKind.LOCK_CONTENTION, place)
                .evidence(
                        "sessionsWaitingForLocks",
                        (double) sessions.waitingForLocks().size()
                                / sessions.contention().looks());
        String waiting = c.partOfPool(share.connections()) + " are waiting in "
                + share.worst().describe(place) + " for a database lock";
        List<Contention.Blocker> blockers = Ranking.byCount(sessions.blockers());
        if (!blockers.isEmpty()) {
            return behind(c, blockers.get(0), finding, waiting);
        }
        if (!sessions.contention().exact()) {
            finding.evidence(
                    "source",
                    "a server-wide counter of lock waits, matched to our running statements; GRANT PROCESS makes it exact");
            waiting += " (going by a server-wide counter)";
        }
        return finding.say(
                waiting + "; shorten or end the blocking transaction.",
                "The server does not show who holds it. If that is a forgotten session or a migration, end it. If it is this code: "
                        + HOT_ROW);
    }

    private static Finding behind(PoolFacts c, Contention.Blocker blocker, FindingBuilder finding, String waiting) {
        Optional<OpenHold> holder = Sessions.holderOf(c, blocker);
        String ours = holder.map(hold -> hold.place().culprit())
                .or(() -> c.pool()
                        .sessionUse(blocker.id(), blocker.at())
                        .filter(_ -> blocker.id() != 0)
                        .map(use -> use.site().culprit()))
                .orElse(null);
        String doing = holder.map(OpenHold::activity)
                .map(activity -> activity.kind().description())
                .orElse(null);
        String prepared = blocker.prepared();
        Double seconds = blocker.transactionSeconds();
        finding.evidence("blockerSession", blocker.id() == 0 ? null : blocker.id())
                .evidence("blockerPreparedTransaction", prepared)
                .evidence("blockerSite", ours)
                .evidence("blockerDoing", doing)
                .evidence("blockerApplication", SafeText.label(blocker.application()))
                .evidence("blockerState", blocker.state())
                .evidence("blockerTransactionSeconds", seconds);
        String head = ours != null
                ? ours + (doing == null ? "" : " while it is " + doing)
                : prepared != null
                        ? "the prepared transaction '" + prepared + "'"
                        : session(blocker.id(), blocker.application());
        Contention.Queued queued = blocker.queued();
        if (queued != null) {
            return finding.evidence("queuedSession", queued.id())
                    .statement(queued.cancelling())
                    .say(
                            waiting + " behind " + session(queued.id(), queued.application())
                                    + ", which wants the whole table, as ALTER TABLE does, and itself waits for " + head
                                    + "; cancel that statement.",
                            "This lets the others through at once. Run the change again with a short lock timeout, once the transaction that it waits for has ended.");
        }
        waiting += " held by " + head;
        if (prepared != null) {
            return finding.statement(blocker.ending())
                    .say(
                            waiting + "; commit it or roll it back.",
                            "A prepared transaction outlives its session, and even a restart. Ask its transaction manager first: if the other branches were committed, use COMMIT PREPARED instead.");
        }
        boolean lingering = seconds == null || seconds >= LINGERING_SECONDS;
        if (ours != null || !lingering) {
            return finding.say(
                    waiting + "; shorten the blocking transaction.",
                    doing == null
                            ? HOT_ROW
                            : "Move that work out of the transaction that holds the lock, or take the lock after it.");
        }
        return blocker.state().startsWith("idle")
                ? finding.statement(blocker.ending())
                        .say(
                                waiting + ", which is idle in its transaction; have it commit, or end it.",
                                "If it has been forgotten, end it. Its transaction is rolled back.")
                : finding.say(
                        waiting + "; wait for that transaction, or end it.",
                        "See what it is running: it may be a migration or a batch. To end it and roll it back, run "
                                + blocker.ending());
    }

    private static String session(long id, String application) {
        String name = SafeText.label(application);
        return id == 0 ? "an open transaction" : "session " + id + (name.isEmpty() ? "" : " (" + name + ")");
    }
}
