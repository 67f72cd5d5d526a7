package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Protection;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.budget.BudgetedPool;
import io.github.poolguard.internal.budget.Budgets;
import io.github.poolguard.internal.budget.Fleets;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.JdbcUrls;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.diagnosis.Application;
import io.github.poolguard.internal.diagnosis.Assessment;
import io.github.poolguard.internal.diagnosis.EndpointBorrows;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.diagnosis.FindingBuilder;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.diagnosis.PoolOversized;
import io.github.poolguard.internal.diagnosis.RiskAssessor;
import io.github.poolguard.internal.diagnosis.SettingsReview;
import io.github.poolguard.internal.diagnosis.cause.Diagnostician;
import io.github.poolguard.internal.diagnosis.cause.ProtectionFindings;
import io.github.poolguard.internal.pool.HikariPools;
import io.github.poolguard.internal.pool.HikariSettings;
import io.github.poolguard.internal.pool.WatchedPool;
import io.github.poolguard.internal.probe.Probe;
import io.github.poolguard.internal.probe.Probes;
import io.github.poolguard.internal.protection.PoolProtection;
import io.github.poolguard.internal.sizing.PoolSizer;
import io.github.poolguard.internal.sizing.PoolToSize;
import io.github.poolguard.internal.sizing.SizeAdvice;
import io.github.poolguard.internal.sizing.SizeAdvisor;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Figures;
import io.github.poolguard.internal.tracking.JvmGauge;
import io.github.poolguard.internal.tracking.PoolObserver;
import io.github.poolguard.internal.tracking.PoolTracker;
import io.github.poolguard.internal.tracking.SamplingPolicy;
import io.github.poolguard.internal.tracking.ThreadInspector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows one pool from sample to verdict. For the sampler's thread only. */
final class PoolMonitor {

    private final WatchedPool watched;
    private final @Nullable String gaugesOnlyBecause;

    private final Probes probes;
    private final Fleets fleets;
    private final AcceptedFindings accepted;
    private final EndpointBorrows endpoint = new EndpointBorrows();
    private final JvmGauge jvm;
    private final PoolObserver observer;
    private final @Nullable PoolProtection protection;
    private final RiskAssessor assessor;
    private final PoolSizer sizer;
    private final SettingsReview review;
    private final Diagnostician diagnostician = new Diagnostician();

    private final History history = new History();

    private Map<String, String> driverTimeouts = Map.of();
    private Address address;
    private Probe probe;
    private boolean reportedQueueing;

    PoolMonitor(
            WatchedPool watched,
            Settings settings,
            Probes probes,
            ThreadInspector inspector,
            PoolProtection.@Nullable Shared protecting,
            long samplingSince) {
        this.jvm = inspector.jvm();
        this.watched = watched;
        this.gaugesOnlyBecause = watched.gaugesOnlyBecause();

        this.probes = probes;
        this.fleets = settings.fleets();
        this.accepted = settings.accepted();
        this.address = Address.of(watched.pool(), watched.name());
        this.probe = probes.of(watched.pool(), address, fleets.declaresDirect(watched.name(), address.server()));
        this.observer = new PoolObserver(
                () -> HikariPools.gauges(watched.pool()),
                gaugesOnlyBecause == null ? watched.tracker() : null,
                inspector,
                address.kind(),
                settings.window(),
                settings.targetUtilization());
        if (watched.addedAt() > samplingSince) {
            observer.startAt(watched.addedAt());
        }
        PoolTracker tracker = watched.tracker();
        this.protection = protecting == null || tracker == null || gaugesOnlyBecause != null
                ? null
                : new PoolProtection(protecting, watched.name(), watched.pool(), tracker, observer);
        this.sizer = new PoolSizer(
                observer::recording,
                settings.window(),
                new SizeAdvisor(settings.targetWaiting(), settings.targetUtilization()));
        this.review = new SettingsReview(watched.chosenSettings());
        this.assessor = new RiskAssessor(settings.targetUtilization());
    }

    boolean tracks() {
        return gaugesOnlyBecause == null;
    }

    Probe probe() {
        return probe;
    }

    /** Samples the pool, and returns whether trouble has begun that should not wait for the next report. */
    boolean tick(long now) {
        Gauges before = observer.gauges();
        long borrowsBefore = observer.borrows();
        observer.tick(now);
        if (protection != null) {
            protection.tick(now);
        }
        Gauges gauges = observer.gauges();
        if (!review.hasSeenStart() && gauges.started()) {
            // Until its start a pool can still be pointed elsewhere.
            address = Address.of(watched.pool(), watched.name());
            probe = probes.of(watched.pool(), address, fleets.declaresDirect(watched.name(), address.server()));
            driverTimeouts = address.kind().timeoutsToAdvise(JdbcUrls.of(watched.pool()));
            review.poolStarted(HikariSettings.of(watched.pool()));
        }
        if (observer.load().atLeast(LoadLevel.BUSY)) {
            jvm.count(now);
        }
        Pressure pressure = observer.pressure();
        probe.observe(
                new Probe.PoolTick(
                        watched.pool(), before, gauges, pressure, observer.load(), observer.borrows() != borrowsBefore),
                now);
        return !reportedQueueing && (pressure.level(gauges) == LoadLevel.QUEUEING || pressure.recentlyFailed());
    }

    void close() {
        Optional.ofNullable(protection).ifPresent(PoolProtection::close);
        observer.close();
    }

    private boolean isRefused() {
        Refusal latest = HikariPools.latestRefusal(watched.pool());
        return latest != null && latest.isLimit() && observer.pressure().slowToFill();
    }

    BudgetedPool forBudget(boolean besideOthers) {
        return new BudgetedPool(
                watched.name(),
                address,
                watched.pool().getUsername(),
                observer.gauges().maximum(),
                1,
                isRefused(),
                probe.view(),
                watched.propertyPrefix(),
                besideOthers);
    }

    PoolState examine(
            BudgetedPool budgeted,
            Budgets budgets,
            Application application,
            boolean shouldFollowBootProperties,
            PoolSizer.Allowance replayAllowance,
            Instant time,
            Faults faults) {
        PoolSnapshot pool = observer.snapshot();
        Assessment assessment = assessor.assess(pool);
        reportedQueueing =
                assessment.load() == LoadLevel.QUEUEING || pool.pressure().level(pool.gauges()) == LoadLevel.QUEUEING;
        PoolToSize toSize = new PoolToSize(
                budgeted.name(),
                watched.propertyPrefix(),
                pool,
                assessment.load(),
                budgets.largestThatFits(budgeted),
                budgets.areKnown(budgeted),
                time.toString());
        PoolFacts facts = new PoolFacts(
                budgeted.name(),
                new Address(address.kind(), budgets.serverOf(budgeted)),
                pool,
                assessment,
                budgeted.view(),
                jvm.read(pool.at(), pool.pressure().waitingShare()),
                application,
                watched.propertyPrefix(),
                HikariSettings.of(watched.pool()),
                driverTimeouts,
                sizer.of(toSize, replayAllowance));
        Diagnostician.Verdict verdict = faults.attempt(
                "find the cause", () -> diagnostician.diagnose(facts, faults), Diagnostician.Verdict.NONE);
        observer.follow(new SamplingPolicy(assessment.load(), timeoutDiagnosis(assessment, verdict)));

        List<Finding> findings = new ArrayList<>(verdict.findings());
        faults.run("review the settings", () -> {
            findings.addAll(review.findings(facts, shouldFollowBootProperties));
            endpoint.find(facts).ifPresent(findings::add);
            PoolOversized.find(facts, verdict.size(), budgets.isExceeded(budgeted))
                    .ifPresent(findings::add);
        });
        Finding cause = withProtection(facts, verdict.cause(), findings, faults);
        Protection protecting = protection == null ? null : protection.follow(facts.name(), pool, cause);
        String incidentCause = cause != null && assessment.risk().atLeast(Risk.HIGH) ? cause.id() : null;
        findings.replaceAll(finding -> accepted.mark(finding, incidentCause));
        findings.sort(FindingBuilder.WORST_FIRST);
        history.add(time.toEpochMilli(), pool);
        return new PoolState(
                facts,
                report(facts, cause, verdict.size(), protecting),
                List.copyOf(findings),
                cause == null ? null : accepted.mark(cause, incidentCause),
                verdict.recovering(),
                verdict.size(),
                history);
    }

    /** Adds what there is to say of protection to the findings, and returns the cause as it then reads. */
    private @Nullable Finding withProtection(
            PoolFacts facts, @Nullable Finding cause, List<Finding> findings, Faults faults) {
        if (protection != null) {
            protection.fault().ifPresent(thrown -> faults.note("keep up protection", thrown));
            protection
                    .latelyReclaimed(facts.pool().at())
                    .filter(_ -> findings.stream().noneMatch(FindingKind.CONNECTION_LEAK::is))
                    .ifPresent(leak -> findings.add(ProtectionFindings.reclaimed(facts, leak)));
            return cause;
        }
        Finding mentioned = cause == null ? null : ProtectionFindings.mention(facts, cause);
        findings.replaceAll(finding -> mentioned != null && finding.equals(cause) ? mentioned : finding);
        return mentioned;
    }

    private static String timeoutDiagnosis(Assessment assessment, Diagnostician.Verdict verdict) {
        Finding cause = verdict.cause();
        if (cause != null) {
            return cause.id() + ": " + cause.summary();
        }
        return assessment.risk().atLeast(Risk.ELEVATED) && !verdict.findings().isEmpty()
                ? verdict.findings().get(0).summary()
                : SamplingPolicy.NO_DIAGNOSIS;
    }

    private PoolReport report(
            PoolFacts facts, @Nullable Finding cause, @Nullable SizeAdvice advice, @Nullable Protection protecting) {
        Assessment assessment = facts.assessment();
        PoolSnapshot pool = facts.pool();
        Gauges gauges = pool.gauges();
        boolean tracked = pool.tracked();
        double oldest = pool.holders().stream()
                .filter(hold -> hold.state() != HoldState.HELD_ON_PURPOSE)
                .mapToDouble(OpenHold::ageSeconds)
                .max()
                .orElse(0);
        return new PoolReport(
                facts.address().server(),
                assessment.risk(),
                cause == null ? null : cause.id(),
                gauges.maximum(),
                gauges.active(),
                gauges.idle(),
                pool.pressure().waiting(),
                tracked ? pool.pressure().failures() : null,
                tracked ? pool.holders(HoldState.LEAKED).size() : null,
                tracked ? pool.holders(HoldState.HELD_ON_PURPOSE).size() : null,
                tracked ? Figures.round(oldest) : null,
                assessment.littlesLaw(),
                advice == null ? null : advice.recommendedSize(),
                advice == null ? null : advice.sizing(),
                advice == null ? null : advice.headroom(),
                assessment.forecast(),
                tracked
                        ? null
                        : "Only Hikari's gauges are read, so there are no hold times, call sites or causes: "
                                + gaugesOnlyBecause + ".",
                protecting);
    }
}
