package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Words;
import java.util.List;
import java.util.Optional;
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

    private enum Kind {
        NOT_SLOW,
        SLOWER_STATEMENTS,
        MORE_STATEMENTS,
        CPU_BOUND
    }

    private SlowDatabase() {}

    static Optional<Finding> find(PoolFacts c) {
        Optional<Sessions> sessions = Sessions.of(c);
        // Lock waits look the same from here, so where the server can tell them apart, it must have done so.
        if (!c.isShort() || (sessions.isEmpty() && c.server().readable())) {
            return Optional.empty();
        }
        double inDatabase = c.connections(c.recent().usage().database());
        double lockShare = sessions.map(Sessions::lockShare).orElse(0.0);
        List<Site> locked =
                c.significant(lockShare * inDatabase) ? sessions.orElseThrow().waitingSites(c) : null;
        if (locked != null && locked.isEmpty()) {
            return Optional.empty();
        }
        double onCpu = sessions.map(Sessions::onCpu).orElse(0.0);
        boolean cpuBound = onCpu >= 2 && onCpu >= 0.5 * inDatabase;
        return SiteShare.of(
                        c,
                        site -> kind(c, site, cpuBound) == Kind.NOT_SLOW
                                        || (locked != null
                                                && (locked.contains(site.site())
                                                        || site.site().culprit() == null))
                                ? 0
                                : SiteShare.databaseSeconds(site))
                .filter(share -> c.significant(share.connections()))
                .map(share ->
                        describe(c, share, kind(c, share.worst(), cpuBound), sessions.isPresent() ? onCpu : null));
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
        Usage calm = baseline(c, site.site()).orElse(null);
        if (calm != null) {
            double growth = perBorrow / Math.max(databasePerBorrow(calm), NEGLIGIBLE);
            double moreStatements = statements / statementsPerBorrow(calm);
            if (growth >= GROWN) {
                return moreStatements * moreStatements > growth ? Kind.MORE_STATEMENTS : Kind.SLOWER_STATEMENTS;
            }
            return cpuBound && growth > AS_BEFORE ? Kind.CPU_BOUND : Kind.NOT_SLOW;
        }
        if (statements >= MANY_STATEMENTS) {
            return Kind.MORE_STATEMENTS;
        }
        Usage usual = c.pool().baseline().usage();
        boolean slowNewcomer = usual.borrows() >= BASELINE_BORROWS
                && perBorrow >= Math.max(SLOW_NEWCOMER, FAR_ABOVE_USUAL * databasePerBorrow(usual));
        if (slowNewcomer || perBorrow / statements >= SLOW_STATEMENT) {
            return Kind.SLOWER_STATEMENTS;
        }
        return cpuBound ? Kind.CPU_BOUND : Kind.NOT_SLOW;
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
        FindingBuilder finding = share.finding(c, FindingKind.SLOW_DATABASE)
                .evidence("kind", kind == Kind.MORE_STATEMENTS ? "more statements per borrow" : "slower statements")
                .evidence("databaseMillisPerBorrow", 1000 * databasePerBorrow(now))
                .evidence("calmDatabaseMillisPerBorrow", calm == null ? null : 1000 * databasePerBorrow(calm))
                .evidence("statementsPerBorrow", statementsPerBorrow(now))
                .evidence("calmStatementsPerBorrow", calm == null ? null : statementsPerBorrow(calm))
                .evidence("sessionsOnCpu", onCpu)
                .evidence("lockWaits", onCpu == null ? "unknown: this kind of database cannot be read" : "none of note")
                .evidence("pgStatStatements", reading == null ? null : reading.topStatements());
        String where = c.partOfPool(share.connections()) + " are busy with ";
        String site = share.worst().place();
        String before = calm == null ? "" : ", up from " + Words.duration(databasePerBorrow(calm));
        String time = " (" + Words.duration(databasePerBorrow(now)) + " a borrow" + before + ")";
        return switch (kind) {
            case MORE_STATEMENTS ->
                finding.say(
                        where + "about " + Math.round(statementsPerBorrow(now)) + " statements for each borrow from "
                                + site + time + "; fetch the rows in one query.",
                        "This is the N+1 pattern. Use a join fetch, an entity graph, batch fetching or a JDBC batch instead of a statement for each row.");
            case CPU_BOUND ->
                finding.say(
                        where + "statements from " + site + " that are computing on the server" + time
                                + "; make them cheaper.",
                        "Check the server's CPU: if it is saturated, more connections only share the same cores. Run EXPLAIN on the statement, and add an index or a cache.");
            default ->
                finding.say(
                        where + "slow statements from " + site + time
                                + (onCpu == null ? ", or with lock waits, which cannot be seen here" : "")
                                + "; speed up the statement.",
                        "Run EXPLAIN on the statement, and look for a missing index, a changed plan or an overloaded server. A statement timeout limits the damage meanwhile.");
        };
    }
}
