package io.github.poolguard.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolReport;
import io.github.poolguard.diagnosis.Case;
import io.github.poolguard.diagnosis.SizeAdvisor;
import io.github.poolguard.diagnosis.TopStatements;
import io.github.poolguard.server.PoolerReading;
import io.github.poolguard.server.ServerReading;
import io.github.poolguard.sizing.Figures;
import io.github.poolguard.tracking.Activity;
import io.github.poolguard.tracking.OpenHold;
import io.github.poolguard.tracking.Period;
import io.github.poolguard.tracking.PoolSnapshot;
import io.github.poolguard.tracking.SiteUsage;
import io.github.poolguard.tracking.Usage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One pool's part of a report, from which its detail is made only when somebody asks. */
record PoolState(
        Case facts,
        PoolReport report,
        List<Finding> findings,
        @Nullable Finding cause,
        SizeAdvisor.@Nullable Advice advice,
        History history) {

    private static final int MAX_HOLDERS = 200;
    private static final int MAX_SITES = 30;

    PoolDetail detail(PoolReport shown, List<Finding> shownFindings) {
        PoolSnapshot pool = facts.pool();
        // The calm minute before an incident would make innocent sites look as heavy as the culprit.
        Period period = facts.assessment().queueing() ? pool.recent() : pool.sites();
        double held =
                period.sites().stream().mapToDouble(site -> site.usage().held()).sum();
        return new PoolDetail(
                facts.name(),
                shown,
                shownFindings,
                pool.holders().stream()
                        .limit(MAX_HOLDERS)
                        .map(PoolState::holder)
                        .toList(),
                period.sites().stream()
                        .filter(site -> site.usage().held() > 0)
                        .limit(MAX_SITES)
                        .map(site -> callSite(site, period, held))
                        .toList(),
                Figures.round(period.seconds()),
                database(),
                history.points());
    }

    private static PoolDetail.Holder holder(OpenHold hold) {
        String state = switch (hold.custody()) {
            case LEAKED -> "LEAKED";
            case PARKED -> "HELD_ON_PURPOSE";
            case ORPHANED -> "OWNER_ENDED";
            case WORKING ->
                hold.inDriver() ? "IN_DATABASE" : hold.inTransaction() ? "IN_TRANSACTION" : "NO_TRANSACTION";
        };
        Activity activity = hold.activity();
        return new PoolDetail.Holder(
                Figures.round(hold.ageSeconds()),
                hold.thread(),
                state,
                hold.site().culprit(),
                hold.statement(),
                activity == null ? null : activity.kind().description(),
                activity == null ? null : activity.at(),
                hold.backendId() == 0 ? null : hold.backendId());
    }

    private static PoolDetail.CallSite callSite(SiteUsage site, Period period, double held) {
        Usage usage = site.usage();
        DoubleUnaryOperator rate = amount -> Figures.round(period.perSecond(amount));
        return new PoolDetail.CallSite(
                site.site().culprit(),
                site.site().repositoryMethod(),
                Figures.round(usage.held() / held),
                rate.applyAsDouble(usage.borrows()),
                rate.applyAsDouble(usage.held()),
                rate.applyAsDouble(usage.database()),
                rate.applyAsDouble(usage.inTransaction()),
                rate.applyAsDouble(usage.noTransaction()),
                site.topStatement());
    }

    private PoolDetail.@Nullable Database database() {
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
            figures.putAll(Map.of(
                    "poolMode",
                    pooler.mode(),
                    "clWaiting",
                    pooler.clientsWaiting(),
                    "maxwaitSeconds",
                    pooler.longestWaitSeconds()));
        }
        if (!reading.topStatements().isEmpty()) {
            figures.put("topStatements", TopStatements.masked(reading));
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
