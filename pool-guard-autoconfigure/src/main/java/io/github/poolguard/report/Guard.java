package io.github.poolguard.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Finding;
import io.github.poolguard.Plan;
import io.github.poolguard.PlanRequest;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.diagnosis.Application;
import io.github.poolguard.tracking.CodeReader;
import io.github.poolguard.tracking.PoolRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The running {@link PoolGuard}: serves the sampler's latest report, and says so when that is stale. Thread-safe. */
public final class Guard implements PoolGuard {

    private final PoolRegistry registry;
    private final BiFunction<String, HikariDataSource, HikariDataSource> wrapper;
    private final List<Consumer<Report>> observers = new CopyOnWriteArrayList<>();
    private final List<Consumer<RiskChangedEvent>> listeners = new CopyOnWriteArrayList<>();
    private final RiskEvents events = new RiskEvents();

    private volatile Settings settings;
    private volatile Edition edition;
    private volatile @Nullable Stale stale;
    private volatile @Nullable Run run;
    private volatile boolean running;
    private volatile CountDownLatch firstReport = new CountDownLatch(0);

    private record Run(Sampler sampler, Deliveries deliveries, Application application) {}

    /** Kept because a scrape asks once for each gauge. */
    private record Stale(Edition of, long seconds, Edition marked) {}

    public Guard(
            PoolRegistry registry, Settings settings, BiFunction<String, HikariDataSource, HikariDataSource> wrapper) {
        this.registry = registry;
        this.settings = settings;
        this.wrapper = wrapper;
        this.edition = Edition.starting(registry.jvm().wallClock().instant());
    }

    /** Adds an observer of every report, and returns what removes it. */
    public Runnable observe(Consumer<Report> observer) {
        observers.add(observer);
        return () -> observers.remove(observer);
    }

    /** Adds a listener for changes of risk, and returns what removes it. */
    public Runnable listen(Consumer<RiskChangedEvent> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Starts a run, in place of any that is under way. */
    public synchronized void start(Settings chosen, Application application, CodeReader reader) {
        stop();
        settings = chosen;
        Deliveries deliveries = new Deliveries(registry.jvm(), observers, listeners, events);
        Sampler sampler = new Sampler(
                registry,
                new Reporter(registry, chosen, application, reader, deliveries::logFault),
                next -> {
                    edition = next;
                    firstReport.countDown();
                },
                deliveries);
        firstReport = new CountDownLatch(1);
        run = new Run(sampler, deliveries, application);
        running = true;
        sampler.start();
    }

    /** What the latest run was told of the application. */
    public Optional<Application> application() {
        return Optional.ofNullable(run).map(Run::application);
    }

    /** Returns the exceeded budgets that are set to stop start-up, after waiting at most this long for the servers. */
    public List<Finding> awaitFatalBudgets(Duration patience) {
        if (!settings.mayStopStartUp()) {
            return List.of();
        }
        long deadline = System.nanoTime() + patience.toNanos();
        awaitFirstReport();
        while (!edition.serversTried()
                && edition.budgets().fatal().isEmpty()
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(10_000_000);
        }
        return edition.budgets().fatal();
    }

    public synchronized void stop() {
        if (running && run != null) {
            running = false;
            run.sampler().stop();
            run.deliveries().stop();
        }
    }

    public boolean hasPools() {
        return !registry.isEmpty();
    }

    /** In the moment after start-up, waits for the first report instead of giving an empty one. */
    private Edition awaitFirstReport() {
        Run current = run;
        if (current != null && running && firstReport.getCount() > 0) {
            current.sampler().hurry();
            try {
                if (!firstReport.await(2, TimeUnit.SECONDS)) {
                    firstReport.countDown();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        return latest();
    }

    /** The reader judges the age, since a sampler that has stalled cannot. */
    @SuppressWarnings("ReferenceEquality")
    private Edition latest() {
        Run current = run;
        long seconds = current == null ? 0 : current.sampler().staleSeconds();
        Edition last = edition;
        if (current == null || seconds == 0) {
            return last;
        }
        Stale known = stale;
        if (known == null || known.of() != last || known.seconds() != seconds) {
            current.sampler().ensureThread();
            known = new Stale(
                    last, seconds, last.stale(seconds, current.sampler().lastFault()));
            stale = known;
        }
        return known.marked();
    }

    /** As {@link #report()}, but never waits for the first one. */
    public Report latestReport() {
        return latest().report();
    }

    @Override
    public Report report() {
        return awaitFirstReport().report();
    }

    @Override
    public Optional<PoolDetail> pool(String name) {
        return awaitFirstReport().detail(name);
    }

    @Override
    public HikariDataSource watch(String name, HikariDataSource pool) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A pool needs a name");
        }
        return wrapper.apply(name, pool);
    }

    @Override
    public Plan plan(PlanRequest request) {
        return new Planner(awaitFirstReport(), settings, request).plan();
    }
}
