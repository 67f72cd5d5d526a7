package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolReport;
import io.github.poolguard.internal.database.PoolerReading;
import io.github.poolguard.internal.database.ServerReading;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.SiteUsage;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.WorkUsage;
import io.github.poolguard.internal.stack.Activity;
import io.github.poolguard.internal.support.Figures;
import io.github.poolguard.internal.work.WorkNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a pool's detail, which is done only when somebody asks. */
final class PoolDetails {

    // As many as a person will read, and few enough for a page of a hundred pools.
    private static final int MAX_HOLDERS = 200;
    private static final int MAX_SITES = 30;
    private static final int MAX_WORK = 50;

    private PoolDetails() {}

    static PoolDetail of(PoolState state, PoolReport shown, List<Finding> findings) {
        PoolFacts facts = state.facts();
        PoolSnapshot pool = facts.pool();
        // The calm minute before an incident would make innocent code look as heavy as the culprit.
        Period period = facts.isQueueing() ? pool.recent() : pool.sites();
        return new PoolDetail(
                facts.name(),
                shown,
                findings,
                pool.holders().stream()
                        .limit(MAX_HOLDERS)
                        .map(PoolDetails::holder)
                        .toList(),
                work(period, pool.waitersByWork()),
                period.sites().stream()
                        .filter(site -> site.usage().held() > 0)
                        .limit(MAX_SITES)
                        .map(site -> callSite(site, period))
                        .toList(),
                Figures.round(period.seconds()),
                database(facts),
                state.history().points());
    }

    private static PoolDetail.Holder holder(OpenHold hold) {
        String inUse = hold.inDriver() ? "IN_DATABASE" : hold.inTransaction() ? "IN_TRANSACTION" : "NO_TRANSACTION";
        Activity activity = hold.activity();
        return new PoolDetail.Holder(
                Figures.round(hold.ageSeconds()),
                hold.thread(),
                hold.work(),
                hold.traceId(),
                hold.state() == HoldState.IN_USE ? inUse : hold.state().name(),
                hold.site().culprit(),
                hold.statement(),
                activity == null ? null : activity.kind().description(),
                activity == null ? null : activity.at(),
                hold.backendId() == 0 ? null : hold.backendId());
    }

    /** Lists those with most connections and waiters, and sums the rest. A unit may have waiters and no held time. */
    private static List<PoolDetail.Work> work(Period period, Map<String, Integer> waiters) {
        Map<String, Usage> all = new LinkedHashMap<>();
        period.work().forEach(unit -> all.put(unit.name(), unit.usage()));
        waiters.keySet().forEach(name -> all.putIfAbsent(name, Usage.NONE));
        Map<String, Long> refusals =
                period.work().stream().collect(Collectors.toMap(WorkUsage::name, WorkUsage::refused));
        Set<String> listed = all.entrySet().stream()
                .filter(unit -> !unit.getKey().equals(WorkNames.OTHERS))
                .sorted(Comparator.comparingDouble(
                        unit -> -period.perSecond(unit.getValue().held())
                                - waiters.getOrDefault(unit.getKey(), 0)
                                - refusals.getOrDefault(unit.getKey(), 0L)))
                .limit(MAX_WORK)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        Map<String, Usage> shown = new LinkedHashMap<>();
        Map<String, Integer> waiting = new HashMap<>();
        Map<String, Long> refused = new HashMap<>();

        all.forEach((name, usage) -> {
            String row = listed.contains(name) ? name : WorkNames.OTHERS;
            shown.merge(row, usage, Usage::plus);
            refused.merge(row, refusals.getOrDefault(name, 0L), Long::sum);
            waiting.merge(row, waiters.getOrDefault(name, 0), Integer::sum);
        });
        return shown.entrySet().stream()
                .sorted(Comparator.comparingDouble(row -> -row.getValue().held()))
                .map(row -> unit(
                        row.getKey(),
                        row.getValue(),
                        waiting.getOrDefault(row.getKey(), 0),
                        refused.getOrDefault(row.getKey(), 0L),
                        period))
                .toList();
    }

    private static PoolDetail.Work unit(String name, Usage usage, int waiting, long refused, Period period) {
        return new PoolDetail.Work(
                name,
                Figures.round(usage.held() / period.usage().held()),
                rate(usage.borrows(), period),
                Optional.ofNullable(usage.meanHoldMillis()).map(Figures::round).orElse(null),
                rate(usage.held(), period),
                rate(usage.database(), period),
                rate(usage.inTransaction(), period),
                rate(usage.noTransaction(), period),
                waiting,
                refused);
    }

    private static PoolDetail.CallSite callSite(SiteUsage site, Period period) {
        Usage usage = site.usage();
        return new PoolDetail.CallSite(
                site.site().culprit(),
                site.site().repositoryMethod(),
                site.work(),
                Figures.round(usage.held() / period.usage().held()),
                rate(usage.borrows(), period),
                rate(usage.held(), period),
                rate(usage.database(), period),
                rate(usage.inTransaction(), period),
                rate(usage.noTransaction(), period),
                site.topStatement());
    }

    private static double rate(double amount, Period period) {
        return Figures.round(period.perSecond(amount));
    }

    private static PoolDetail.@Nullable Database database(PoolFacts facts) {
        ServerReading reading = facts.server().reading();
        if (reading == null) {
            return null;
        }
        Map<String, Integer> states = new TreeMap<>();
        reading.ownClients().forEach(clients -> states.merge(clients.state(), clients.count(), Integer::sum));
        Double oldest = reading.ownClients().stream()
                .filter(clients -> clients.state().startsWith("idle in transaction"))
                .map(clients -> Figures.round(clients.oldestSeconds()))
                .max(Comparator.naturalOrder())
                .orElse(null);
        Map<String, Object> figures = new TreeMap<>(reading.figures());
        PoolerReading pooler = facts.server().pooler();
        if (pooler != null) {
            figures.put("poolMode", pooler.mode());
            figures.put("clWaiting", pooler.clientsWaiting());
            figures.put("maxwaitSeconds", pooler.longestWaitSeconds());
        }
        if (!reading.topStatements().isEmpty()) {
            figures.put("topStatements", reading.topStatements());
        }
        return new PoolDetail.Database(
                reading.version(),
                Math.round(facts.server().readingAge(facts.pool().at())),
                states,
                oldest,
                figures,
                reading.unknown());
    }
}
