package io.github.poolguard.internal.report;

import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.support.SafeText;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Hands one run's reports, events and faults to code that is not ours. Listeners, meter registries and log appenders can
 * block, even on the pool, so none runs on the sampler's thread or behind another.
 */
final class Deliveries {

    private static final Log LOG = LogFactory.getLog(PoolGuard.class);
    /** A lasting fault is met every second. */
    private static final long FAULT_LOG_PAUSE = Duration.ofMinutes(10).toNanos();
    /** An observer that is further behind loses the oldest. */
    private static final int REPORTS_BEHIND = 10;

    private final Jvm jvm;
    private final List<Consumer<Report>> observers;
    private final List<Consumer<RiskChangedEvent>> listeners;
    private final RiskEvents events;
    private final Map<Consumer<Report>, ExecutorService> observerThreads = new ConcurrentHashMap<>();
    private final ExecutorService eventThread;
    private final ExecutorService faultThread;

    private boolean hadPools;
    private volatile long faultLoggedAt = -FAULT_LOG_PAUSE;

    Deliveries(
            Jvm jvm, List<Consumer<Report>> observers, List<Consumer<RiskChangedEvent>> listeners, RiskEvents events) {
        this.jvm = jvm;
        this.observers = observers;
        this.listeners = listeners;
        this.events = events;
        this.eventThread = jvm.inTurn("events", 1);
        this.faultThread = jvm.inTurn("faults", 1);
    }

    void publish(Report report) {
        if (events.add(report)) {
            submit(eventThread, this::tellListeners);
        }
        observerThreads.keySet().retainAll(observers);
        if (hadPools || !report.pools().isEmpty() || !report.findings().isEmpty()) {
            for (Consumer<Report> observer : observers) {
                submit(
                        observerThreads.computeIfAbsent(observer, _ -> jvm.inTurn("observer", REPORTS_BEHIND)),
                        () -> deliver(observer, report));
            }
        }
        hadPools = !report.pools().isEmpty();
    }

    private void tellListeners() {
        for (RiskChangedEvent event = events.next();
                event != null;
                event = eventThread.isShutdown() ? null : events.next()) {
            for (Consumer<RiskChangedEvent> listener : listeners) {
                deliver(listener, event);
            }
        }
    }

    private <T> void deliver(Consumer<T> receiver, T message) {
        try {
            receiver.accept(message);
        } catch (Throwable thrown) {
            log("A listener of Pool Guard failed.", thrown);
        }
    }

    void logFault(Throwable thrown) {
        log(
                "Pool Guard met a fault of its own. The application is not affected; the report says what is unknown.",
                thrown);
    }

    private void log(String message, Throwable thrown) {
        try {
            long now = jvm.now();
            if (now - faultLoggedAt >= FAULT_LOG_PAUSE) {
                faultThread.execute(() -> LOG.warn(message, SafeText.withoutMessages(thrown)));
                faultLoggedAt = now;
            }
        } catch (OutOfMemoryError noMemoryOrThread) {
            // The report tells of the fault all the same.
        }
    }

    private static void submit(ExecutorService thread, Runnable task) {
        try {
            thread.execute(task);
        } catch (OutOfMemoryError noThread) {
            // Events stay queued, and observers get the next report.
        }
    }

    void stop() {
        Stream.concat(observerThreads.values().stream(), Stream.of(eventThread, faultThread))
                .forEach(thread -> Jvm.stop(thread, Duration.ofMillis(500)));
    }
}
