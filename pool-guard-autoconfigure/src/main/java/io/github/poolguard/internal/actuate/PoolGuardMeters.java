package io.github.poolguard.internal.actuate;

import io.github.poolguard.Report;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a gauge for each figure of the latest report. An unknown figure has no gauge, as 0 would read as "fine". Gauges are
 * added and removed when a report is delivered, but read the report themselves, so that they cannot outlive its truth.
 */
public final class PoolGuardMeters implements MeterBinder, AutoCloseable {

    private record Figures(Report report, Map<Series, Double> values) {}

    private final Supplier<Report> reports;
    private final Runnable stopObserving;
    private final IdentityHashMap<MeterRegistry, Map<Series, Meter>> registries = new IdentityHashMap<>();
    private volatile @Nullable Figures figures;
    private Map<Series, Double> registered = Map.of();

    /** Creates the meters; {@code observe} adds an observer of reports, and returns what removes it. */
    public PoolGuardMeters(Supplier<Report> reports, Function<Consumer<Report>, Runnable> observe) {
        this.reports = reports;
        this.stopObserving = observe.apply(report -> renew());
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        registries.putIfAbsent(registry, new HashMap<>());
        registered = Map.of();
        renew();
    }

    @Override
    public void close() {
        stopObserving.run();
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized void renew() {
        Map<Series, Double> wanted = values();
        if (wanted != registered) {
            registries.forEach((registry, gauges) -> reconcile(registry, gauges, wanted));
            registered = wanted;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Map<Series, Double> values() {
        Report report = reports.get();
        Figures known = figures;
        if (known == null || known.report() != report) {
            boolean same = known != null && shown(known.report()).equals(shown(report));
            known = new Figures(report, known != null && same ? known.values() : Series.valuesIn(report));
            figures = known;
        }
        return known.values();
    }

    private static List<Object> shown(Report report) {
        return List.of(report.pools(), report.budgets(), report.findings());
    }

    private void reconcile(MeterRegistry registry, Map<Series, Meter> gauges, Map<Series, Double> wanted) {
        gauges.entrySet().removeIf(gauge -> {
            boolean gone = !wanted.containsKey(gauge.getKey());
            if (gone) {
                registry.remove(gauge.getValue());
            }
            return gone;
        });
        for (Series series : wanted.keySet()) {
            gauges.computeIfAbsent(series, added -> register(added, registry));
        }
    }

    private Meter register(Series series, MeterRegistry registry) {
        Series.Kind kind = series.kind();
        return kind.counts()
                ? FunctionCounter.builder(
                                kind.name(), this, meters -> meters.values().getOrDefault(series, 0.0))
                        .tags(series.tags())
                        .description(kind.description())
                        .register(registry)
                : Gauge.builder(kind.name(), () -> values().get(series))
                        .tags(series.tags())
                        .baseUnit(kind.unit())
                        .description(kind.description())
                        .register(registry);
    }
}
