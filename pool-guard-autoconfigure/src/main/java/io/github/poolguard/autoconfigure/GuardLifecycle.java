package io.github.poolguard.autoconfigure;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.RiskChangedEvent;
import io.github.poolguard.internal.actuate.PoolGuardEndpoint;
import io.github.poolguard.internal.actuate.PoolGuardWebExtension;
import io.github.poolguard.internal.actuate.ReportLog;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.diagnosis.OpenInViewOn;
import io.github.poolguard.internal.report.Guard;
import io.github.poolguard.internal.spring.ApplicationCode;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.AbstractApplicationContext;

/** Runs Pool Guard while the context runs, so that a paused or checkpointed context has no thread or socket of ours. */
final class GuardLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {

    private static final Log LOG = LogFactory.getLog(PoolGuard.class);

    /** The probe's timeout, and time for the report that follows it. */
    private static final Duration PATIENCE = Duration.ofMillis(4500);

    private final Guard guard;
    private final ConfigurableApplicationContext context;
    private final TypedProperties typed;

    /** Those of the parent context, if the guard is shared with it. */
    private final @Nullable TypedProperties parents;

    /** A test's settings are not those of production, and are not worth a word.  */
    private final boolean underTest;

    private final ReportLog log;
    private List<Runnable> subscriptions = List.of();
    private volatile boolean running;
    private boolean firstStart = true;

    GuardLifecycle(Guard guard, TypedProperties typed, ConfigurableApplicationContext context) {
        this.guard = guard;
        this.typed = typed;
        this.context = context;
        // Spring's test framework adds this source to every context that Boot's test annotations make.
        this.underTest = context.getEnvironment().getPropertySources().contains("Inlined Test Properties");
        this.log = new ReportLog(!underTest);
        this.parents = context.getParent() != null
                        && context.getParent().getBeanProvider(Guard.class).getIfAvailable() == guard
                ? context.getParent().getBean(TypedProperties.class)
                : null;
    }

    @Override
    public void start() {
        Application application = ApplicationReader.read(context, typed.ignored());
        subscriptions = parents == null
                ? List.of(guard.observe(log), guard.listen(context::publishEvent))
                : List.of(guard.listen(this::publishHereOnly));
        // A child knows more than its parent if it has the web layer, or settings of its own.
        if (application.web() || !typed.equals(parents)) {
            guard.start(
                    SettingsReader.read(typed.values()),
                    guard.application()
                            .filter(known -> known.web() && !application.web())
                            .orElse(application),
                    ApplicationCode.reader(context));
        }
        running = true;
        if (firstStart && guard.hasPools()) {
            List<Finding> exceeded = guard.awaitFatalBudgets(PATIENCE);
            if (!exceeded.isEmpty()) {
                stop();
                throw new BudgetExceededException(exceeded);
            }
            // On this thread, so that the warning stands among the start-up lines.
            OpenInViewOn.find(application)
                    .filter(_ -> parents == null)
                    .map(finding -> new AcceptedFindings(typed.values().ignore()).mark(finding, null))
                    .ifPresent(log::warnOnce);
            if (!underTest && !isExposed(application.web())) {
                LOG.info("Pool Guard's report is not exposed. To see it, set "
                        + exposure(application.web() ? "web" : "jmx")
                        + (application.web() ? "" : " and spring.jmx.enabled=true"));
            }
        }
        firstStart = false;
    }

    private boolean isExposed(boolean web) {
        // An endpoint of the application's own has no extension of ours, and is its own business.
        boolean ours = context.getBeanNamesForType(PoolGuardEndpoint.class, false, false).length > 0;
        return (web && ours)
                ? context.getBeanNamesForType(PoolGuardWebExtension.class, false, false).length > 0
                : context.containsBean("poolGuardEndpoint");
    }

    /** The parent's listeners hear from the parent. */
    private void publishHereOnly(RiskChangedEvent event) {
        context.getBean(
                        AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME,
                        ApplicationEventMulticaster.class)
                .multicastEvent(new PayloadApplicationEvent<>(context, event));
    }

    /** Keeps what is exposed already, since the property replaces the whole list. */
    private String exposure(String technology) {
        String property = "management.endpoints." + technology + ".exposure.include";
        Set<String> exposed = new LinkedHashSet<>(Binder.get(context.getEnvironment())
                .bind(property, Bindable.listOf(String.class))
                .orElse(List.of("health")));
        if (exposed.contains("*") || !exposed.add("poolguard")) {
            return "management.endpoint.poolguard.access=read-only, and check management.endpoints." + technology
                    + ".exposure.exclude";
        }
        return property + "=" + String.join(",", exposed);
    }

    /** Before the web server drains, since the process may be killed during that. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void onApplicationEvent(ContextClosedEvent event) {
        if (running && parents == null && event.getApplicationContext() == context) {
            log.atShutdown(guard.latestReport(), "shutdown begins");
        }
    }

    @Override
    public void stop() {
        boolean wasRunning = running;
        running = false;
        if (parents == null) {
            guard.stop();
            if (wasRunning) {
                log.atShutdown(guard.latestReport(), "Pool Guard stops");
            }
        }
        subscriptions.forEach(Runnable::run);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Before the web server and message listeners start, and after they have drained. */
    @Override
    public int getPhase() {
        return 0;
    }
}
