package io.github.poolguard.report;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Risk;
import io.github.poolguard.diagnosis.Application;
import io.github.poolguard.diagnosis.Assessment;
import io.github.poolguard.diagnosis.Case;
import io.github.poolguard.diagnosis.Diagnostician;
import io.github.poolguard.diagnosis.Faults;
import io.github.poolguard.diagnosis.PoolOversized;
import io.github.poolguard.diagnosis.RiskAssessor;
import io.github.poolguard.diagnosis.SizeAdvisor;
import io.github.poolguard.sizing.Figures;
import io.github.poolguard.tracking.Address;
import io.github.poolguard.tracking.Custody;
import io.github.poolguard.tracking.Gauges;
import io.github.poolguard.tracking.HikariSettings;
import io.github.poolguard.tracking.Inspector;
import io.github.poolguard.tracking.Ledger;
import io.github.poolguard.tracking.OpenHold;
import io.github.poolguard.tracking.Period;
import io.github.poolguard.tracking.PoolSnapshot;
import io.github.poolguard.tracking.PoolTracker;
import io.github.poolguard.tracking.Pressure;
import io.github.poolguard.tracking.WatchedPool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Follows one pool from sample to verdict. For the sampler's thread only. */
final class PoolMonitor {

    private final WatchedPool watched;
    private final @Nullable String gaugesOnlyBecause;
    private final Settings settings;
    private final Probes probes;
    private final Ledger ledger;
    private final RiskAssessor assessor;
    private final PoolSizer sizer;
    private final SettingsReview review;
    private final Diagnostician diagnostician = new Diagnostician();
    private final PoolOversized oversized = new PoolOversized();
    private final History history = new History();

    private Address address;
    private Probe probe;
    private Assessment assessment = Assessment.NONE;
    private long borrowsSeen;
    private String timeoutLine = "";

    PoolMonitor(WatchedPool watched, Settings settings, Probes probes, Inspector inspector, long samplingSince) {
        this.watched = watched;
        this.gaugesOnlyBecause = watched.gaugesOnlyBecause();
        this.settings = settings;
        this.probes = probes;
        this.address = Address.of(watched.pool(), watched.name());
        this.probe = probes.of(watched.pool(), address);
        this.ledger = new Ledger(
                watched.pool(),
                gaugesOnlyBecause == null ? watched.tracker() : null,
                inspector,
                address.dialect(),
                settings.window());
        if (watched.addedAt() > samplingSince) {
            ledger.startAt(watched.addedAt());
        }
        this.sizer = new PoolSizer(ledger, settings);
        this.review = new SettingsReview(watched);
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
        int totalBefore = ledger.gauges().total();
        ledger.tick(now);
        Gauges gauges = ledger.gauges();
        if (!review.hasSeenStart() && gauges.started()) {
            // Until its start a pool can still be pointed elsewhere.
            address = Address.of(watched.pool(), watched.name());
            probe = probes.of(watched.pool(), address);
            review.poolStarted();
        }
        Pressure pressure = ledger.pressure();
        oversized.observe(gauges.active() + pressure.waiting());
        boolean urgent = RiskAssessor.urgent(pressure, gauges);
        boolean brewing = (gauges.started() && pressure.brewing()) || pressure.unfilledSeconds() >= 1;
        probe.observe(watched.pool(), ledger.borrows() != borrowsSeen, urgent || brewing || assessment.pressed(), now);
        probe.needs.observe(watched.pool(), gauges, pressure, now);
        borrowsSeen = ledger.borrows();
        if (gauges.total() > totalBefore) {
            probe.poolConnected(now);
        }
        return urgent && !assessment.queueing();
    }

    void close() {
        ledger.close();
    }

    Member member() {
        return new Member(
                watched.name(), address.server(), ledger.gauges().maximum(), probe.sight(), watched.propertyPrefix());
    }

    PoolState examine(
            Member member,
            Budgets budgets,
            Application application,
            boolean shouldFollowBootProperties,
            AtomicInteger replayAllowance,
            Instant time,
            Faults faults) {
        PoolSnapshot pool = ledger.snapshot(settings.targetUtilization());
        assessment = assessor.assess(pool);
        Case facts = new Case(
                member.name(),
                new Address(address.dialect(), budgets.serverOf(member)),
                pool,
                assessment,
                member.sight(),
                application,
                watched.propertyPrefix(),
                HikariSettings.of(watched.pool()),
                budgets.largestThatFits(member),
                settings.targetUtilization());
        Diagnostician.Verdict verdict =
                faults.attempt("find the cause", () -> diagnostician.diagnose(facts, faults), Diagnostician.NOTHING);
        List<Finding> findings = new ArrayList<>(verdict.findings());
        faults.run("review the settings", () -> {
            findings.addAll(review.findings(facts, member, shouldFollowBootProperties));
            oversized.find(facts, budgets.isExceeded(member)).ifPresent(findings::add);
        });
        findings.sort(Diagnostician.WORST_FIRST);
        explainTimeouts(verdict);
        Period latest = pool.latest();
        history.add(
                time.toEpochMilli(),
                pool.at(),
                latest.perSecond(latest.usage().held()),
                RiskAssessor.traffic(latest, pool).demand(),
                pool.gauges().maximum(),
                latest.peakWaiting());
        SizeAdvisor.Advice advice = faults.attempt(
                        "recommend a size",
                        () -> Optional.ofNullable(sizer.advise(facts, verdict.cause(), replayAllowance, time)),
                        Optional.<SizeAdvisor.Advice>empty())
                .orElse(null);
        return new PoolState(
                facts, report(facts, verdict.cause(), advice), List.copyOf(findings), verdict.cause(), advice, history);
    }

    private void explainTimeouts(Diagnostician.Verdict verdict) {
        Finding cause = verdict.cause();
        String line = cause != null
                ? cause.id() + ": " + cause.summary()
                : assessment.risk().atLeast(Risk.ELEVATED)
                                && !verdict.findings().isEmpty()
                        ? verdict.findings().get(0).summary()
                        : PoolTracker.NO_DIAGNOSIS;
        PoolTracker tracker = watched.tracker();
        if (tracker != null && !line.equals(timeoutLine)) {
            timeoutLine = line;
            tracker.explainTimeouts(line);
        }
    }

    private PoolReport report(Case facts, @Nullable Finding cause, SizeAdvisor.@Nullable Advice advice) {
        PoolSnapshot pool = facts.pool();
        Gauges gauges = pool.gauges();
        boolean tracked = pool.tracked();
        double oldest = pool.holders().stream()
                .filter(hold -> hold.custody() != Custody.PARKED)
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
                tracked ? pool.holders(Custody.LEAKED).size() : null,
                tracked ? pool.holders(Custody.PARKED).size() : null,
                tracked ? Figures.round(oldest) : null,
                assessment.littlesLaw(),
                advice == null ? null : advice.recommendedSize(),
                advice == null ? null : advice.sizing(),
                advice == null ? null : advice.headroom(),
                assessment.forecast(),
                tracked
                        ? null
                        : "Only Hikari's gauges are read, so there are no hold times, call sites or causes: "
                                + gaugesOnlyBecause + ".");
    }
}
