package io.github.poolguard.diagnosis;

import io.github.poolguard.server.Contention;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.tracking.Address;
import io.github.poolguard.tracking.Custody;
import io.github.poolguard.tracking.Dialect;
import io.github.poolguard.tracking.Gauges;
import io.github.poolguard.tracking.OpenHold;
import io.github.poolguard.tracking.Period;
import io.github.poolguard.tracking.PoolSnapshot;
import io.github.poolguard.tracking.Pressure;
import io.github.poolguard.tracking.Site;
import io.github.poolguard.tracking.SiteUsage;
import io.github.poolguard.tracking.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Builds the values that the rules take: a full pool of ten with waiters, on a server that has been read. */
final class Given {

    static final long SECOND = 1_000_000_000L;

    long at = 100 * SECOND;
    int total = 10;
    int waiting = 20;
    double waitingShare = 1;
    double stalled;
    double unfilled;
    double sinceFailure = Double.POSITIVE_INFINITY;
    double attemptsPerBorrow = 1.5;
    long borrows = 1000;
    int lockWaits;
    int onCpu;
    boolean proxied;
    ServerSight sight;
    Integer largestThatFits;
    String prefix = "spring.datasource.hikari";
    final List<SiteUsage> sites = new ArrayList<>();
    final List<SiteUsage> calmSites = new ArrayList<>();
    final List<OpenHold> holders = new ArrayList<>();

    static Site site(String name) {
        return new Site(name, null, false);
    }

    private static SiteUsage usage(String name, double rate, double databaseMillis, double otherMillis) {
        double database = rate * databaseMillis / 1000;
        double other = rate * otherMillis / 1000;
        return new SiteUsage(
                site(name), new Usage(rate, rate, database + other, database, other, 0, 0, 0), Map.of(), Map.of());
    }

    Given now(String name, double rate, double databaseMillis, double otherMillis) {
        sites.add(usage(name, rate, databaseMillis, otherMillis));
        return this;
    }

    Given before(String name, double rate, double databaseMillis) {
        calmSites.add(usage(name, rate, databaseMillis, 0));
        return this;
    }

    Given calm() {
        waiting = 0;
        waitingShare = 0;
        attemptsPerBorrow = 1;
        return this;
    }

    Given holding(int count, Custody custody) {
        IntStream.range(0, count)
                .forEach(i -> holders.add(new OpenHold(
                        20 - i, 10, "t", site("Holder"), custody, true, true, false, false, null, null, 0)));
        return this;
    }

    private Period period(List<SiteUsage> all) {
        Function<ToDoubleFunction<Usage>, Double> sum =
                part -> all.stream().map(SiteUsage::usage).mapToDouble(part).sum();
        double count = sum.apply(Usage::borrows);
        return new Period(
                1,
                count * attemptsPerBorrow,
                0,
                waiting,
                new Usage(
                        count,
                        count,
                        sum.apply(Usage::held),
                        sum.apply(Usage::database),
                        sum.apply(Usage::inTransaction),
                        0,
                        0,
                        0),
                List.copyOf(all));
    }

    PoolSnapshot snapshot() {
        Period now = period(sites);
        return new PoolSnapshot(
                at,
                true,
                new Gauges(true, 10, 10, total, total, waiting, 30_000),
                new Pressure(waiting, waitingShare, 0.1, stalled, unfilled, stalled, sinceFailure, 0, null),
                borrows,
                now,
                now,
                now,
                now,
                period(calmSites),
                List.copyOf(holders),
                0,
                null,
                List.of());
    }

    Case facts() {
        List<Contention.Running> running = IntStream.range(0, proxied ? 2 : 10)
                .mapToObj(i -> new Contention.Running(i + 1, at, i < lockWaits, i < onCpu))
                .toList();
        ServerReading reading = new ServerReading(
                "id",
                "PostgreSQL 18",
                "app",
                "app",
                "app",
                proxied,
                List.of(),
                10,
                List.of(),
                0,
                false,
                false,
                new Contention(1, running, Map.of(), true),
                List.of(),
                Map.of(),
                List.of());
        return new Case(
                "pool",
                new Address(Dialect.POSTGRESQL, "db:5432"),
                snapshot(),
                new RiskAssessor(0.65).assess(snapshot()),
                sight != null ? sight : new ServerSight(true, reading, at, null, null, null, at),
                new Application(true, false, 200, true, Map.of(), List.of()),
                prefix,
                Map.of(),
                largestThatFits,
                0.65);
    }

    Diagnostician.Verdict verdict() {
        return verdict(new Diagnostician());
    }

    Diagnostician.Verdict verdict(Diagnostician diagnostician) {
        Faults faults = new Faults(fault -> {
            throw new AssertionError("A rule threw", fault);
        });
        Diagnostician.Verdict verdict = diagnostician.diagnose(facts(), faults);
        faults.take(null, null);
        return verdict;
    }
}
