package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.Waiters;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Borrowers spend too long in the database: on slower statements, or on more of them. */
final class SlowDatabase {

    /** Ordinary statements vary by less than this with their parameters and the load. */
    private static final double GROWN = 2;
    /** Up to this, even a busy server is not slowing them. */
    private static final double AS_BEFORE = 1.3;
    /** Fewer are no past to compare with. */
    private static final int BASELINE_BORROWS = 5;

    /** With no calm past to compare with, this is too long for a pooled, interactive borrow. */
    private static final double SLOW_STATEMENT = 0.15;

    /** Hand-written transactions seldom have this many; a loop over rows does. */
    static final double MANY_STATEMENTS = 20;

    /** A site that is new since the calm past is slow from here, if it is also far above the pool's usual. */
    private static final double SLOW_NEWCOMER = 0.06;

    private static final double FAR_ABOVE_USUAL = 5;

    /** Below this many seconds a borrow, growth is noise in the network. */
    private static final double NEGLIGIBLE = 0.0005;

    /** A job's own statements may take this long. Its flood is the cause if there is no past to say otherwise. */
    private static final double SLOW_FOR_A_JOB = 1;

    /** Quicker statements spend much of their time on the network, where the server does not see them either. */
    static final double SLOW_ENOUGH_TO_SEE = 0.005;

    /** With less of the time on the server, the statements are not what is slow. */
    private static final double ON_SERVER = 0.25;

    private enum Kind {
        NOT_SLOW,
        SLOWER_STATEMENTS,
        MORE_STATEMENTS,
        MORE_ROWS,
        CPU_BOUND,
        ON_THE_WAY
    }

    private SlowDatabase() {}

    static Optional<Finding> find(PoolFacts c) {
        Optional<Sessions> sessions = Sessions.of(c);
        // Lock waits look the same from here, so where the server can tell them apart, it must have done so.
        if (!c.isShort() || (sessions.isEmpty() && c.server().showsSessions())) {
            return Optional.empty();
        }
        double inDatabase = c.connections(c.recent().usage().database());
        double lockShare = sessions.map(Sessions::lockShare).orElse(0.0);
        List<Site> locked =
                c.significant(lockShare * inDatabase) ? sessions.orElseThrow().waitingSites(c) : null;
        if (locked != null && locked.isEmpty()) {
            return Optional.empty();
        }

        if (Sessions.missCalls(c)) {
            return Optional.empty();
        }
        boolean cpuBound = isComputing(c);
        return slowSites(
                        c,
                        site -> locked == null
                                || !(locked.contains(site.site()) || site.site().culprit() == null))
                .filter(share -> !Sessions.wereReadBefore(c, share.worst().site()))
                .flatMap(share -> confirmed(c, share, kind(c, share.worst(), cpuBound))
                        .map(kind -> describe(
                                c,
                                share,
                                kind,
                                sessions.filter(seen -> seen.areAllVisible(c))
                                        .map(Sessions::onCpu)
                                        .orElse(null))));
    }

    /** The sites whose time with the database is not ordinary, whatever the reason turns out to be. */
    static Optional<SiteShare> suspects(PoolFacts c) {
        return slowSites(c, _ -> true);
    }

    private static Optional<SiteShare> slowSites(PoolFacts c, Predicate<SiteUsage> considered) {
        boolean cpuBound = isComputing(c);
        return SiteShare.of(
                        c,
                        site -> considered.test(site) && kind(c, site, cpuBound) != Kind.NOT_SLOW
                                ? SiteShare.databaseSeconds(site)
                                : 0)
                .filter(share -> c.significant(share.connections()));
    }

    /** Whether most of the pool's statements are on the server's CPU, which may or may not have cores to spare. */
    static boolean isComputing(PoolFacts c) {
        double onCpu = Sessions.of(c).map(Sessions::onCpu).orElse(0.0);
        return onCpu >= 2 && onCpu >= 0.5 * c.connections(c.recent().usage().database());
    }

    /** Statements are slow only if the server shows them running. */
    private static Optional<Kind> confirmed(PoolFacts c, SiteShare share, Kind kind) {
        Usage usage = share.worst().usage();
        if (kind != Kind.MORE_STATEMENTS
                && SiteShare.doing(share.worst()).needsCpu()
                && usage.otherWork() > usage.database()) {
            return Optional.of(Kind.MORE_ROWS).filter(_ -> SiteShare.doing(share.worst()) == Activity.Kind.MAPPING);
        }
        // The server was read just now, and the average still has calls that have ended since.
        double inDriver = Math.min(c.connections(usage.database()), (double)
                c.pool().holders().stream().filter(OpenHold::inDriver).count());
        boolean elsewhere = kind == Kind.SLOWER_STATEMENTS
                && usage.database() > SLOW_ENOUGH_TO_SEE * usage.statements()
                && Sessions.of(c)
                        .filter(seen -> seen.areAllVisible(c) && seen.meanRunning() < ON_SERVER * inDriver)
                        .isPresent();
        if (!elsewhere) {
            return Optional.of(kind);
        }
        // Until calls are seen to end, they may never.
        return Optional.of(Kind.ON_THE_WAY)
                .filter(_ -> c.connections(usage.borrows()) * Pressure.SPAN_SECONDS >= c.size()
                        && c.pool().pressure().secondsSinceReturn() < 1);
    }

    static Optional<Usage> baseline(PoolFacts c, Site site) {
        return site.culprit() == null
                ? Optional.empty()
                : c.pool().baseline().usageOf(site).filter(usage -> usage.borrows() >= BASELINE_BORROWS);
    }

    private static Kind kind(PoolFacts c, SiteUsage site, boolean cpuBound) {
        if (SiteShare.mostlyOtherWork(site)) {
            return Kind.NOT_SLOW;
        }
        double perBorrow =
                SiteShare.databaseSeconds(site) / Math.max(1, site.usage().borrows());
        double statements = statementsPerBorrow(site.usage());
        Optional<Waiters> crowd =
                BorrowFlood.suspect(c).filter(unit -> unit.work().equals(site.work()));
        Usage calm = baseline(c, site.site()).orElse(null);
        if (calm != null) {
            double growth = perBorrow / Math.max(databasePerBorrow(calm), NEGLIGIBLE);
            double moreStatements = statements / statementsPerBorrow(calm);
            double moreOften =
                    c.connections(site.usage().borrows()) / c.pool().baseline().perSecond(calm.borrows());
            // A flood crowds the server, and so slows its own statements.
            if (crowd.filter(unit -> BorrowFlood.floods(c, unit)).isPresent() && moreOften > growth) {
                return Kind.NOT_SLOW;
            }
            if (growth >= GROWN) {
                return moreStatements * moreStatements > growth ? Kind.MORE_STATEMENTS : Kind.SLOWER_STATEMENTS;
            }
            return cpuBound && growth > AS_BEFORE ? Kind.CPU_BOUND : Kind.NOT_SLOW;
        }
        if (statements >= MANY_STATEMENTS) {
            return Kind.MORE_STATEMENTS;
        }
        // Whether or not its queue has shown itself to be a flood yet.
        if (crowd.filter(unit -> !unit.servesCallers()
                        && perBorrow < (BorrowFlood.isLongQueue(c, unit.count()) ? SLOW_FOR_A_JOB : SLOW_STATEMENT))
                .isPresent()) {
            return Kind.NOT_SLOW;
        }
        Usage usual = c.pool().baseline().usage();
        boolean slowNewcomer = usual.borrows() >= BASELINE_BORROWS
                && perBorrow >= Math.max(SLOW_NEWCOMER, FAR_ABOVE_USUAL * databasePerBorrow(usual));
        if (slowNewcomer || perBorrow / statements >= SLOW_STATEMENT) {
            return Kind.SLOWER_STATEMENTS;
        }
        return cpuBound && slowsInACrowd(c) ? Kind.CPU_BOUND : Kind.NOT_SLOW;
    }

    private static boolean slowsInACrowd(PoolFacts c) {
        return c.sizer().holdsGrowWithConcurrency();
    }

    private static double databasePerBorrow(Usage usage) {
        return usage.database() / Math.max(1, usage.borrows());
    }

    private static double statementsPerBorrow(Usage usage) {
        return Math.max(1, usage.statements() / Math.max(1, usage.borrows()));
    }

    private static Finding describe(PoolFacts c, SiteShare share, Kind kind, @Nullable Double onCpu) {
        Usage now = share.worst().usage();
        Usage calm = baseline(c, share.worst().site()).orElse(null);
        ServerReading reading = c.server().reading();
        Place place = kind == Kind.MORE_ROWS
                ? share.worst().activityPlace()
                : share.worst().statementPlace();
        FindingBuilder finding = share.finding(c, FindingKind.SLOW_DATABASE, place)
                .evidence(
                        "kind",
                        switch (kind) {
                            case MORE_STATEMENTS -> "more statements per borrow";
                            case MORE_ROWS -> "mapping rows";
                            case ON_THE_WAY -> "outside the server";
                            default -> "slower statements";
                        })
                .evidence("databaseMillisPerBorrow", 1000 * databasePerBorrow(now))
                .evidence("calmDatabaseMillisPerBorrow", calm == null ? null : 1000 * databasePerBorrow(calm))
                .evidence("statementsPerBorrow", statementsPerBorrow(now))
                .evidence("calmStatementsPerBorrow", calm == null ? null : statementsPerBorrow(calm))
                .evidence("sessionsOnCpu", onCpu)
                .evidence(
                        "lockWaits",
                        onCpu == null
                                ? "unknown: "
                                        + Objects.requireNonNullElse(
                                                c.server().whyBlind(), "some of the pool's sessions are hidden")
                                : "none of note")
                .evidence("pgStatStatements", reading == null ? null : reading.topStatements());
        String where = c.partOfPool(share.connections()) + " are busy with ";
        String site = share.worst().describe(place);
        String before = calm == null ? "" : ", up from " + Words.duration(databasePerBorrow(calm));
        String time = " (" + timePerBorrow(c, share.worst()) + before + ")";
        return switch (kind) {
            case MORE_STATEMENTS ->
                finding.say(
                        where + "about " + Math.round(statementsPerBorrow(now)) + " statements for each borrow from "
                                + site + time + "; fetch the rows in one query.",
                        "This is the N+1 pattern. Use a join fetch, an entity graph, batch fetching or a JDBC batch instead of a statement for each row.");
            case MORE_ROWS ->
                finding.say(
                        where + "turning rows into objects and back for " + site + "; fetch fewer rows.",
                        "Most of this time is in the application's own persistence library. Page or filter the query, select a projection instead of entities, or keep fewer entities in one session.");
            case ON_THE_WAY ->
                finding.say(
                        where + "calls from " + site + time
                                + ", during which the server is idle; look at the network to "
                                + c.address().server() + ".",
                        "The server runs these statements quickly, so EXPLAIN will show nothing. Look for latency or packet loss on the way, a slow proxy, or very large results.");
            case CPU_BOUND ->
                finding.say(
                        where + "statements from " + site + " that keep the server's CPU busy" + time
                                + "; make them cheaper.",
                        "Check the server's CPU: if it is saturated, more connections only share the same cores. Run EXPLAIN on the statement, and add an index or a cache.");
            default ->
                finding.say(
                        where + "slow statements from " + site + time
                                + (onCpu == null
                                        ? ", or with lock waits or dead sockets, which cannot be told apart here"
                                        : "")
                                + "; speed up the statement.",
                        "Run EXPLAIN on the statement, and look for a missing index, a changed plan or an overloaded server. A statement timeout limits the damage meanwhile.");
        };
    }

    /** Holds that outlast the span give no mean, so for them the longest of the last minute is told. */
    private static String timePerBorrow(PoolFacts c, SiteUsage site) {
        double longest = c.pool().sites().sites().stream()
                .filter(each -> each.site().equals(site.site()))
                .mapToDouble(SiteUsage::longestSeconds)
                .max()
                .orElse(0);
        return site.longestSeconds() >= 1
                ? "up to " + Words.duration(longest) + " a borrow so far"
                : Words.duration(databasePerBorrow(site.usage())) + " a borrow";
    }
}
