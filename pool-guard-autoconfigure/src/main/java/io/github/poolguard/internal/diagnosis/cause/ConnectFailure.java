package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Budget;
import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pool cannot make connections: the server is full, or is out of reach. */
final class ConnectFailure {

    /** Twice the longest pause of a probe that is being refused. */
    private static final long FRESH = Nanos.seconds(20);

    /** A connection that has come back this lately shows that the server is answering. */
    private static final double SILENCE_SECONDS = 2;

    private ConnectFailure() {}

    static Optional<Finding> find(PoolFacts c) {
        Refusal refusal = refusal(c);
        Gauges gauges = c.pool().gauges();
        Pressure pressure = c.pool().pressure();
        // A refused probe beside a pool that has all it wants is no incident.
        boolean lacking = gauges.total() < gauges.maximum() && (pressure.slowToFill() || pressure.recentlyFailed());
        if (refusal == null || !c.assessment().risk().atLeast(Risk.ELEVATED)) {
            return Optional.empty();
        }
        if (refusal.isLimit()) {
            return lacking ? Optional.of(full(c, refusal)) : Optional.empty();
        }
        // Behind a pooler, silence may only be its queue.
        boolean hung = (refusal == Refusal.SILENT || refusal == Refusal.UNREACHABLE)
                && !c.server().proxied()
                && pressure.secondsSinceReturn() >= SILENCE_SECONDS
                && 2 * c.pool().holders().stream().filter(OpenHold::inDriver).count() >= gauges.active();
        // New connections that hang beside working ones are what a pooler in session mode does, too.
        boolean mayBeQueued = refusal == Refusal.SILENT
                && (c.server().proxied()
                        || (gauges.total() > 0 && gauges.active() == 0)
                        || pressure.secondsSinceReturn() < SILENCE_SECONDS);
        return (lacking || hung) && !(mayBeQueued && gauges.total() > 0)
                ? Optional.of(unreachable(c, refusal, hung))
                : Optional.empty();
    }

    private static @Nullable Refusal refusal(PoolFacts c) {
        ServerView server = c.server();
        Pressure pressure = c.pool().pressure();
        boolean probed = server.triedAt() != 0 && c.pool().at() - server.triedAt() < FRESH;
        if (probed && server.refusal() != null) {
            return server.refusal();
        }
        // Hikari keeps its last failure until a connection succeeds, so a later good probe overrules it.
        double sinceItsOwn = pressure.secondsSinceConnectFailure();
        boolean overruled = probed
                && server.readingAge(c.pool().at())
                        < Math.max(pressure.secondsSinceFailure(), Double.isFinite(sinceItsOwn) ? sinceItsOwn : 0);
        Refusal own = pressure.recentlyFailed() ? pressure.refusal() : null;
        return own != null && (own.isLimit() || !overruled) ? own : null;
    }

    private static FindingBuilder finding(PoolFacts c, FindingKind kind, Refusal refusal, double connections) {
        return c.finding(kind, c.severityByRisk())
                .server(c.address().server())
                .accountsFor(connections)
                .evidence("reason", refusal.description())
                .evidence("total", c.pool().gauges().total())
                .evidence("maximumPoolSize", c.size())
                .evidence("secondsWithoutANewConnection", c.pool().pressure().unfilledSeconds());
    }

    private static Finding full(PoolFacts c, Refusal refusal) {
        int total = c.pool().gauges().total();
        Budget.Scope scope = Objects.requireNonNull(refusal.limit());
        ServerReading reading = c.server().reading();
        Integer limit = reading == null
                ? null
                : reading.limits().stream()
                        .filter(each -> each.scope() == scope)
                        .map(ServerReading.Limit::maximum)
                        .findFirst()
                        .orElse(null);
        return finding(c, FindingKind.SERVER_CONNECTIONS_EXHAUSTED, refusal, c.size() - total)
                .evidence("limit", scope.name())
                .evidence("lastKnownMaximum", limit)
                .say(
                        "Pool '" + c.name() + "' has only " + total + " of its " + c.size() + " connections because "
                                + refusal.description() + " on " + c.address().server()
                                + "; free connections there or raise that limit.",
                        "See who is connected under 'budgets'. Scale replicas or pool sizes down, stop undeclared clients, or raise the limit.");
    }

    private static Finding unreachable(PoolFacts c, Refusal refusal, boolean hung) {
        Remedy remedy = remedy(refusal);
        return finding(
                        c,
                        FindingKind.DATABASE_UNREACHABLE,
                        refusal,
                        hung ? c.size() : c.size() - c.pool().gauges().total())
                .say(
                        "Pool '" + c.name() + "' cannot connect to "
                                + c.address().server() + " because " + refusal.description() + "; " + remedy.first()
                                + ".",
                        remedy.advice());
    }

    private record Remedy(String first, String advice) {}

    private static Remedy remedy(Refusal refusal) {
        return switch (refusal) {
            case CREDENTIALS ->
                new Remedy(
                        "check the user and password", "Check whether the password was rotated or the role dropped.");
            case PASSWORD_EXPIRED ->
                new Remedy(
                        "set a new one", "Have an administrator set a new password, and give it to the application.");
            case ACCOUNT_LOCKED ->
                new Remedy(
                        "have it unlocked",
                        "Find out why first: if failed logins locked it, some client still has an old password and will lock it again.");
            case CLIENT_BARRED ->
                new Remedy(
                        "check the server's rules for hosts",
                        "Check which hosts the account may log in from, and whether the server has blocked this one after failed connections.");
            case NO_DATABASE ->
                new Remedy(
                        "check the database's name",
                        "Check whether the database was renamed or closed, whether the role may connect to it, and that any pooler on the way lists it.");
            case POOLER_CUT_OFF ->
                new Remedy(
                        "look at the pooler's log",
                        "The pooler answers. Check that the server behind it is running, and accepts the pooler's login.");
            case TLS ->
                new Remedy(
                        "check the certificate and both sides' TLS settings",
                        "Check whether a certificate has expired or been replaced, and that the server and the driver agree on using TLS.");
            case UNRECOGNISED ->
                new Remedy(
                        "read the driver's own message",
                        "It is the cause of the pool's exception in the application's log. It is not repeated here, as it may hold a password.");
            default ->
                new Remedy(
                        "check the server and the network",
                        "Check that the server is running, and look for a failover or a change to DNS or a firewall. A socketTimeout in the URL stops calls from hanging.");
        };
    }
}
