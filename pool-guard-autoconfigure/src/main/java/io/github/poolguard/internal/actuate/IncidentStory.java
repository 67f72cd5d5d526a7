package io.github.poolguard.internal.actuate;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Tells one incident in the log, from its start to its end. Not thread-safe. */
final class IncidentStory {

    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final LogLimit log;

    /** What was last said of each phase, by its start. */
    private final Map<String, String> told = new HashMap<>();

    private Risk toldRisk = Risk.UNKNOWN;
    private Instant toldAt = Instant.EPOCH;

    IncidentStory(LogLimit log) {
        this.log = log;
    }

    /** Logs whatever is new. */
    void follow(Incident incident, Report report) {
        Instant now = Instant.parse(report.time());
        for (Incident.Phase phase : incident.phases()) {
            String news = gist(phase.finding());
            if (!news.equals(told.get(phase.started()))) {
                log.ofIncident(of(phase, incident));
                told.put(phase.started(), news);
                toldAt = now;
            }
        }
        told.keySet()
                .retainAll(
                        incident.phases().stream().map(Incident.Phase::started).toList());
        if (incident.peakRisk() != toldRisk) {
            toldRisk = incident.peakRisk();
            log.ofIncident(state("escalation", "is now " + toldRisk, incident, report));
        }
        if (incident.ended() != null) {
            log.ofIncident(end(incident, incident.ended()));
        } else if (Duration.between(toldAt, now).abs().compareTo(REMINDER) >= 0
                && log.ifThereIsRoom(state("reminder", "is still in trouble", incident, report))) {
            toldAt = now;
        }
    }

    /** With the size that is advised, so that the last one in the log is the one in the record. */
    private static String gist(Finding finding) {
        return finding.id() + " " + finding.culpritMethod()
                + (finding.id().equals(FindingIds.POOL_TOO_SMALL) ? finding.fix() : "");
    }

    private LogEntry of(Incident.Phase phase, Incident incident) {
        boolean first = told.isEmpty();
        String what = first
                ? "is at risk " + incident.peakRisk() + " with " + incident.peakWaiting() + " waiting"
                : told.containsKey(phase.started()) ? "has a further diagnosis" : "has another cause";
        toldRisk = first ? incident.peakRisk() : toldRisk;
        return entry(
                        first ? "start" : "cause",
                        true,
                        incident,
                        what + " (incident " + incident.number() + ", since " + phase.started() + "). "
                                + phase.finding().id() + ": " + phase.summary())
                .with("cause", phase.cause())
                .explaining(phase.finding());
    }

    /** In one line, how an open incident stands now. */
    static LogEntry state(String event, String what, Incident incident, Report report) {
        Incident.Phase phase = incident.phases().getLast();
        PoolReport pool = report.pools().get(incident.pool());
        return entry(
                        event,
                        true,
                        incident,
                        what + " (incident " + incident.number() + ", from " + incident.started() + " to "
                                + report.time() + "): "
                                + (pool == null ? "" : "risk " + pool.risk() + ", " + pool.waiting() + " waiting, ")
                                + Words.count(incident.timeouts(), "failed borrow") + ". Latest cause: " + cause(phase)
                                + ".")
                .naming(phase.finding())
                .with("cause", phase.cause())
                .with("risk", pool == null ? Risk.UNKNOWN : pool.risk());
    }

    private static LogEntry end(Incident incident, String ended) {
        Incident.Phase worst = incident.phases().stream()
                .filter(phase -> phase.summary().equals(incident.summary()))
                .findFirst()
                .orElse(incident.phases().get(0));
        LogEntry entry = entry(
                        "end",
                        false,
                        incident,
                        "has recovered after "
                                + Duration.between(Instant.parse(incident.started()), Instant.parse(ended))
                                        .toSeconds()
                                + " s, with " + incident.timeouts() + " failed borrows and up to "
                                + incident.peakWaiting()
                                + " waiting (incident " + incident.number() + ", until " + ended + "). Main cause: "
                                + cause(worst) + ".")
                .naming(worst.finding())
                .with("cause", incident.cause());
        if (incident.phases().size() > 1) {
            for (Incident.Phase phase : incident.phases()) {
                entry = entry.and("From " + phase.started() + ": " + cause(phase));
            }
        }
        return entry;
    }

    private static String cause(Incident.Phase phase) {
        return Objects.requireNonNullElse(phase.cause(), "not decided")
                + (phase.culprit() == null ? "" : " at " + phase.culprit())
                + (phase.work() == null ? "" : " in " + phase.work());
    }

    private static LogEntry entry(String event, boolean warning, Incident incident, String rest) {
        return LogEntry.of(event, warning, "Pool '" + incident.pool() + "' " + rest)
                .with("pool", incident.pool())
                .with("incident", incident.number())
                .with("risk", incident.peakRisk());
    }
}
