package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.ShardGroup;
import io.github.poolguard.internal.budget.BudgetedPool;
import io.github.poolguard.internal.budget.Budgets;
import io.github.poolguard.internal.budget.UndeclaredClients;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.diagnosis.BudgetFindings;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.HealthProbes;
import io.github.poolguard.internal.diagnosis.OpenInViewOn;
import io.github.poolguard.internal.diagnosis.SettingIgnored;
import io.github.poolguard.internal.diagnosis.UnwatchedPools;
import io.github.poolguard.internal.pool.OtherPools;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.pool.WatchedPool;
import io.github.poolguard.internal.probe.Probes;
import io.github.poolguard.internal.protection.PoolProtection;
import io.github.poolguard.internal.protection.RequestThreads;
import io.github.poolguard.internal.sizing.PoolSizer;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.tracking.ThreadInspector;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples all pools and assembles their report. For the sampler's thread only. */
final class Reporter {

    /** The same remark about a hundred pools would bury the rest; each pool's detail still has it. */
    private static final int MOST_ALIKE = 5;

    private final PoolRegistry registry;
    private final Jvm jvm;
    private final Settings settings;
    private final Application application;
    private final ThreadInspector inspector;
    private final Consumer<Throwable> faultLog;
    private final Faults faults;
    private final Incidents incidents = new Incidents();

    private final UnwatchedPools unwatched = new UnwatchedPools();
    private final UndeclaredClients undeclared = new UndeclaredClients();
    private final Searches searches;
    private final PoolProtection.@Nullable Shared protection;
    private final Probes probes;
    private final ShardGroups shards;
    private final long startedAt;
    private final String since;

    private List<IsolatedPool> pools = List.of();
    private List<BudgetedPool> budgeted = List.of();
    private Budgets budgets = Budgets.NONE;
    private List<Finding> budgetFindings = List.of();
    private OtherPools others = OtherPools.NONE;
    private int firstInTurn;
    private boolean awaitingServers;

    Reporter(
            PoolRegistry registry,
            Settings settings,
            Application application,
            CodeReader reader,
            Consumer<Throwable> faultLog) {
        this.registry = registry;
        this.jvm = registry.jvm();
        this.settings = settings;
        this.application = application;
        this.inspector = new ThreadInspector(reader);
        this.faultLog = faultLog;
        this.protection = settings.protection() == null
                ? null
                : new PoolProtection.Shared(
                        settings.protection(),
                        new RequestThreads(application.workers()),
                        inspector::workOf,
                        jvm.clock());
        this.faults = new Faults(faultLog);
        this.startedAt = jvm.now();
        this.since = jvm.wallClock().instant().truncatedTo(ChronoUnit.MILLIS).toString();
        this.searches = new Searches(registry);
        this.probes = new Probes(settings.console(), jvm);
        this.shards = new ShardGroups(settings);
    }

    /** Has the next report tell of a fault in the loop around it. */
    void noteFault(Throwable thrown) {
        faults.note("complete a round of sampling", thrown);
    }

    /** Notes how long after its time the sampler got to run. */
    void woke(long lateNanos) {
        inspector.woke(jvm.now(), lateNanos);
    }

    /** Ends the threads that search and probe. May be called from any thread. */
    void stop() {
        searches.stop();
        probes.stop();
    }

    void close() {
        monitors().forEach(PoolMonitor::close);
    }

    private Stream<PoolMonitor> monitors() {
        return pools.stream().flatMap(pool -> pool.monitor().stream());
    }

    void search() {
        faults.run("look behind routers", searches::start);
    }

    void awaitFirstSearch() {
        searches.awaitFirstRound();
    }

    void probe() {
        faults.run("start reading the servers", () -> probes.dispatch(jvm.now()));
    }

    /** Takes in new pools and lets closed ones go. */
    void refreshPools() {
        Map<WatchedPool, IsolatedPool> known = new HashMap<>();
        pools.forEach(pool -> known.put(pool.watched, pool));
        pools = registry.open().stream()
                .map(watched -> known.computeIfAbsent(watched, this::isolated))
                .toList();
        pools.forEach(IsolatedPool::refresh);
        probes.retain(monitors().map(PoolMonitor::probe).collect(Collectors.toSet()));
    }

    private IsolatedPool isolated(WatchedPool watched) {
        return new IsolatedPool(
                watched,
                () -> new PoolMonitor(watched, settings, probes, inspector, protection, startedAt),
                new Faults(faultLog));
    }

    /** Samples every pool, and returns whether a report is needed at once. */
    boolean tick() {
        inspector.renew(registry.remoteCalls());
        boolean troubleBegan = false;
        // The first pool gets the first of the few looks at threads, so the pools take turns.
        firstInTurn = (firstInTurn + 1) % Math.max(1, pools.size());
        for (int i = 0; i < pools.size(); i++) {
            troubleBegan |= pools.get((firstInTurn + i) % pools.size()).tick(jvm);
        }
        // The first budgets are worth a report of their own, as start-up may be waiting for them.
        return troubleBegan
                || (awaitingServers
                        && monitors()
                                .noneMatch(monitor -> monitor.probe().view().pending()));
    }

    ReportState report() {
        Instant time = jvm.wallClock().instant().truncatedTo(ChronoUnit.MILLIS);
        long now = jvm.now();
        others = faults.attempt("look for other pools", () -> OtherPools.beside(registry), others);
        Map<PoolMonitor, BudgetedPool> byMonitor = new LinkedHashMap<>();
        monitors().forEach(monitor -> byMonitor.put(monitor, monitor.forBudget(others.count() > 0)));
        List<BudgetedPool> toBudget = List.copyOf(byMonitor.values());
        renewBudgets(toBudget, now);
        awaitingServers = toBudget.stream().anyMatch(each -> each.view().pending());

        Map<String, PoolReport> reports = new LinkedHashMap<>();
        Map<String, PoolState> states = new LinkedHashMap<>();
        Set<String> blind = new HashSet<>();
        List<Finding> findings = new ArrayList<>();
        Map<String, Integer> remarks = new HashMap<>();
        examine(byMonitor, time).forEach((name, outcome) -> {
            reports.put(name, outcome.report());
            Optional.ofNullable(outcome.state()).ifPresent(state -> states.put(name, state));
            if (outcome.blind()) {
                blind.add(name);
            }

            outcome.findings().stream()
                    .filter(finding -> finding.severity() != Severity.INFO
                            || finding.connections() != null
                            || remarks.merge(finding.id(), 1, Integer::sum) <= MOST_ALIKE)
                    .forEach(findings::add);
        });
        findings.addAll(budgetFindings);
        List<ShardGroup> groups = faults.attempt(
                "compare the shards", () -> shards.examine(states.values(), budgets.all(), findings), List.of());
        List<Incident> record = faults.attempt(
                "keep the record of incidents",
                () -> incidents.update(
                        states.values().stream().map(PoolState::moment).toList(), blind, time, now),
                List.of());
        faults.run("review the application", () -> findings.addAll(aboutTheApplication(toBudget, now)));
        faults.take(null, null).ifPresent(findings::add);
        findings.replaceAll(finding -> settings.accepted().mark(finding, null));
        findings.sort(FindingBuilder.WORST_FIRST);

        Risk worst = reports.values().stream()
                .map(PoolReport::risk)
                .max(Comparator.naturalOrder())
                .orElse(Risk.UNKNOWN);
        Risk risk = worst == Risk.LOW && !blind.isEmpty() ? Risk.UNKNOWN : worst;
        return new ReportState(
                new Report(
                        risk,
                        Summary.of(risk, findings, states.values()),
                        time.toString(),
                        since,
                        null,
                        List.copyOf(findings),
                        Collections.unmodifiableMap(reports),
                        budgets.all(),
                        groups,
                        record),
                states,
                !awaitingServers,
                budgets);
    }

    /** Budgets change only with a reading or a size. */
    private void renewBudgets(List<BudgetedPool> toBudget, long now) {
        if (!toBudget.equals(budgeted) || budgets.areProvisional()) {
            budgeted = List.of();
            budgets = Budgets.NONE;
            budgetFindings = List.of();
            faults.run("work out the budgets", () -> {
                budgets = Budgets.of(toBudget, settings.fleets(), undeclared, now);
                budgetFindings = BudgetFindings.of(budgets, faultLog);
                budgeted = toBudget;
            });
        }
    }

    private Map<String, IsolatedPool.Outcome> examine(Map<PoolMonitor, BudgetedPool> toBudget, Instant time) {
        boolean bootPropertiesUnbound =
                toBudget.values().stream().noneMatch(each -> SettingIgnored.isBootsOwn(each.propertyPrefix()));
        PoolSizer.Allowance replayAllowance = new PoolSizer.Allowance();
        Map<String, IsolatedPool.Outcome> outcomes = new LinkedHashMap<>();
        for (IsolatedPool pool : pools) {
            IsolatedPool.Outcome outcome = pool.examine((monitor, own) -> {
                BudgetedPool each = Objects.requireNonNull(toBudget.get(monitor));
                boolean main = bootPropertiesUnbound
                        && (toBudget.size() == 1 || each.name().equals("dataSource"));
                return monitor.examine(each, budgets, application, main, replayAllowance, time, own);
            });
            outcomes.put(
                    outcome.state() == null
                            ? pool.watched.name()
                            : outcome.state().facts().name(),
                    outcome);
        }
        return outcomes;
    }

    private List<Finding> aboutTheApplication(List<BudgetedPool> toBudget, long now) {
        List<Finding> findings = new ArrayList<>(searches.findings(now));
        probes.faults()
                .forEach((server, fault) -> findings.add(Faults.onServer(server, "take a reading", fault, faultLog)));
        if (registry.overflowed()) {
            findings.add(Faults.unseen(
                    "Pool Guard watches at most " + PoolRegistry.MAX_POOLS + " pools, and has left out the rest.",
                    "Close the pools that are no longer used."));
        }
        unwatched.find(others).filter(_ -> !toBudget.isEmpty()).ifPresent(findings::add);
        if (!toBudget.isEmpty()) {
            OpenInViewOn.find(application).ifPresent(findings::add);
            SettingIgnored.unknown(unknownProperties(toBudget)).ifPresent(findings::add);
            settings.accepted()
                    .mistakes(toBudget.stream().map(BudgetedPool::name).toList())
                    .ifPresent(findings::add);
            HealthProbes.find(application).ifPresent(findings::add);
        }
        return findings;
    }

    private List<String> unknownProperties(List<BudgetedPool> toBudget) {
        List<String> unknown = new ArrayList<>(application.unknownProperties());
        unknown.addAll(settings.fleets().unmatched(toBudget));
        settings.shardGroups().forEach((name, isShard) -> {
            if (toBudget.stream().map(BudgetedPool::name).noneMatch(isShard)) {
                unknown.add("poolguard.shards.groups." + name);
            }
        });
        return unknown;
    }
}
