package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Report;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.diagnosis.BudgetFindings;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.stack.CodeReader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts and stops the sampler, keeps its latest report, and says so when that is stale. Thread-safe. */
public final class Guard {

    private final PoolRegistry registry;

    private final List<Consumer<Report>> observers = new CopyOnWriteArrayList<>();
    private final List<Consumer<RiskChangedEvent>> listeners = new CopyOnWriteArrayList<>();
    private final RiskEvents events = new RiskEvents();

    private volatile Settings settings;
    private volatile ReportState latest;
    private volatile @Nullable Stale stale;
    private volatile @Nullable Run run;
    private volatile boolean running;
    private volatile CountDownLatch firstReport = new CountDownLatch(0);

    private record Run(Sampler sampler, Deliveries deliveries, Application application) {}

    /** Kept because a scrape asks once for each gauge. */
    private record Stale(ReportState of, long seconds, ReportState marked) {}

    public Guard(PoolRegistry registry, Settings settings) {
        this.registry = registry;
        this.settings = settings;

        this.latest = ReportState.starting(registry.jvm().wallClock().instant());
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
                    latest = next;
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
        if (!settings.fleets().mayStopStartUp()) {
            return List.of();
        }
        long deadline = System.nanoTime() + patience.toNanos();
        awaitFirstReport();
        while (!latest.serversTried()
                && BudgetFindings.fatal(latest.budgets()).isEmpty()
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(10_000_000);
        }
        return BudgetFindings.fatal(latest.budgets());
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
    ReportState awaitFirstReport() {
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
        return markedIfStale();
    }

    /** The reader judges the age, since a sampler that has stalled cannot. */
    @SuppressWarnings("ReferenceEquality")
    private ReportState markedIfStale() {
        Run current = run;
        long seconds = current == null ? 0 : current.sampler().staleSeconds();
        ReportState last = latest;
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

    /** Never waits for the first one. */
    public Report latestReport() {
        return markedIfStale().report();
    }

    Settings settings() {
        return settings;
    }
}
