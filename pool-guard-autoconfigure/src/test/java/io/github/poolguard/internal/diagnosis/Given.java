package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.Contention;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.cause.Diagnostician;
import io.github.poolguard.internal.probe.ServerView;
import io.github.poolguard.internal.sizing.PoolToSize;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.sizing.SizeAdvisor;
import io.github.poolguard.internal.sizing.Sizer;
import io.github.poolguard.internal.sizing.Trace;
import io.github.poolguard.internal.sizing.Traces;
import io.github.poolguard.internal.sizing.Trouble;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.JvmLoad;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.snapshot.SessionUse;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.Waiters;
import io.github.poolguard.internal.snapshot.WorkUsage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.Manner;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Builds the values that the rules take: a full pool of ten with waiters, on a server that has been read. */
public final class Given {

    public static final long SECOND = 1_000_000_000L;

    public long at = 100 * SECOND;
    public int total = 10;
    public int waiting = 20;
    public double waitingShare = 1;
    public double stalled;
    public double unfilled;
    public double sinceFailure = Double.POSITIVE_INFINITY;
    public double attemptsPerBorrow = 1.5;
    public long borrows = 1000;
    public int peakInUse;
    public double observedSeconds;
    public int lockWaits;
    public int onCpu;
    public double fastestGrowth;
    public Integer peakWaiting;
    public final List<WorkUsage> work = new ArrayList<>();
    public final List<Waiters> waiters = new ArrayList<>();
    public boolean proxied;
    public boolean holdsGrow;
    public JvmLoad jvm = JvmLoad.FREE;
    public Gauges.Supply supply = Gauges.Supply.AT_REST;
    public ServerView view;
    public Integer largestThatFits;
    public Trace trace = Traces.paced(0, 1, 0, 0, false);
    public String prefix = "spring.datasource.hikari";
    public final List<SiteUsage> sites = new ArrayList<>();
    public final List<SiteUsage> calmSites = new ArrayList<>();
    public final List<SessionUse> sessionUses = new ArrayList<>();
    public final List<OpenHold> holders = new ArrayList<>();

    public static Site site(String name) {
        return new Site(name, null, false);
    }

    private static Borrow borrow(Site site) {
        return new Borrow(site, Place.NOWHERE, Manner.UNKNOWN);
    }

    public static SiteUsage usage(Site site, String work, Usage usage) {
        return new SiteUsage(
                site,
                work,
                usage,
                borrow(site),
                0,
                Map.of(),
                Map.of(),
                Map.of(new Activity(Activity.Kind.COMPUTING, Place.NOWHERE, false), 1.0));
    }

    private static SiteUsage usage(String name, double rate, double databaseMillis, double otherMillis) {
        double database = rate * databaseMillis / 1000;
        double other = rate * otherMillis / 1000;
        return usage(site(name), "GET /" + name, new Usage(rate, rate, database + other, database, other, 0, 0, 0));
    }

    public Given now(String name, double rate, double databaseMillis, double otherMillis) {
        sites.add(usage(name, rate, databaseMillis, otherMillis));
        return this;
    }

    /** Requests wait behind it: a job that has the pool to itself is no incident. */
    public Given job(String name, double rate, double databaseMillis, int waitersOfIt) {
        Usage usage = usage(name, rate, databaseMillis, 0).usage();
        sites.add(usage(site(name), name, usage));
        work.add(new WorkUsage(name, usage, false, 0));
        waiters.add(new Waiters(name, waitersOfIt, false, borrow(site(name)), 0));
        work.add(new WorkUsage("GET /other", usage("other", 10, 1, 0).usage(), true, 0));
        waiters.add(new Waiters("GET /other", 2, true, borrow(site("other")), 0));
        return this;
    }

    public Given before(String name, double rate, double databaseMillis) {
        calmSites.add(usage(name, rate, databaseMillis, 0));
        return this;
    }

    public Given calm() {
        waiting = 0;
        waitingShare = 0;
        attemptsPerBorrow = 1;
        return this;
    }

    public Given holding(int count, HoldState state) {
        IntStream.range(0, count)
                .forEach(i -> holders.add(new OpenHold(
                        20 - i,
                        "t",
                        "GET /holder",
                        null,
                        borrow(site("Holder")),
                        state,
                        true,
                        true,
                        false,
                        false,
                        null,
                        null,
                        0,
                        0,
                        false,
                        null)));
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
                peakWaiting != null ? peakWaiting : waiting,
                new Usage(
                        count,
                        count,
                        sum.apply(Usage::held),
                        sum.apply(Usage::database),
                        sum.apply(Usage::inTransaction),
                        0,
                        0,
                        0),
                List.copyOf(all),
                all == sites ? List.copyOf(work) : List.of());
    }

    public PoolSnapshot snapshot() {
        Period now = period(sites);
        return new PoolSnapshot(
                at,
                true,
                new Gauges(true, 10, 10, total, total, waiting, 30_000, supply),
                new Pressure(
                        waiting,
                        waiting,
                        waitingShare,
                        waiting > 0 ? 0.1 : 0,
                        stalled,
                        unfilled,
                        0,
                        fastestGrowth,
                        Double.POSITIVE_INFINITY,
                        Double.POSITIVE_INFINITY,
                        stalled,
                        sinceFailure,
                        0,
                        null),
                borrows,
                now,
                now,
                now,
                now,
                period(calmSites),
                List.copyOf(holders),
                List.copyOf(waiters),
                0,
                null,
                List.of(),
                List.copyOf(sessionUses),
                peakInUse,
                observedSeconds);
    }

    public PoolFacts facts() {
        List<Contention.Running> running = IntStream.range(0, proxied ? 2 : 10)
                .mapToObj(i -> new Contention.Running(i + 1, at, i < lockWaits, i < onCpu))
                .toList();
        ServerReading reading = new ServerReading(
                "id",
                "PostgreSQL 18",
                "app",
                "app",
                "app",
                proxied ? ServerReading.Route.PROXIED : ServerReading.Route.DIRECT,
                List.of(),
                10,
                List.of(),
                0,
                false,
                false,
                new Contention(1, running, Set.of(), Set.of(), Map.of(), true),
                List.of(),
                Map.of(),
                List.of());
        return new PoolFacts(
                "pool",
                new Address(DatabaseKind.POSTGRESQL, "db:5432"),
                snapshot(),
                new RiskAssessor(0.65).assess(snapshot()),
                view != null ? view : new ServerView(true, List.of(reading), at, null, null, null, null, at),
                jvm,
                new Application(
                        true, false, 200, "server.tomcat.threads.max", 8080, true, Map.of(), List.of(), List.of()),
                prefix,
                Map.of(),
                Map.of(),
                new Sizer() {
                    @Override
                    public Optional<SizeAdvice> advise(Trouble trouble) {
                        return Optional.ofNullable(new SizeAdvisor(0.05, 0.65).advise(toSize(), trouble, trace, false));
                    }

                    @Override
                    public boolean holdsGrowWithConcurrency() {
                        return holdsGrow;
                    }
                });
    }

    public PoolToSize toSize() {
        return new PoolToSize(
                "pool",
                prefix,
                snapshot(),
                new RiskAssessor(0.65).assess(snapshot()).load(),
                largestThatFits,
                largestThatFits != null,
                "noon");
    }

    public Diagnostician.Verdict verdict() {
        return verdict(new Diagnostician());
    }

    public Diagnostician.Verdict verdict(Diagnostician diagnostician) {
        Faults faults = new Faults(fault -> {
            throw new AssertionError("A rule threw", fault);
        });
        Diagnostician.Verdict verdict = diagnostician.diagnose(facts(), faults);
        faults.take(null, null);
        return verdict;
    }
}
