package io.github.poolguard.internal.actuate;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Logs each warning once, and the story of each incident. Thread-safe. */
public final class ReportLog implements Consumer<Report> {

    /** The oldest is forgotten, and may then be logged again. */
    private static final int MAX_REMEMBERED = 10_000;

    /** The last words of a process are not held back, so they are few. */
    private static final int MOST_AT_SHUTDOWN = 10;

    private final boolean warnsOfSettings;
    private final LogLimit log = new LogLimit();
    private final SequencedSet<List<@Nullable Object>> warned = new LinkedHashSet<>();
    private final Map<Long, IncidentStory> open = new HashMap<>();
    private final Map<String, ProtectionLog> protections = new HashMap<>();
    private long lastIncident;
    private String since = "";

    /** With {@code warnsOfSettings} off, only incidents and findings about code are logged. */
    public ReportLog(boolean warnsOfSettings) {
        this.warnsOfSettings = warnsOfSettings;
    }

    @Override
    public synchronized void accept(Report report) {
        if (!report.since().equals(since)) {
            // A context that is started again numbers its incidents anew.
            since = report.since();
            lastIncident = 0;
            open.clear();
            protections.clear();
        }
        log.advanceTo(Instant.parse(report.time()));
        report.incidents().reversed().forEach(incident -> follow(incident, report));
        // Only so many that have ended are listed.
        open.keySet()
                .retainAll(report.incidents().stream()
                        .filter(each -> each.ended() == null)
                        .map(Incident::number)
                        .collect(Collectors.toSet()));
        report.findings().stream()
                .filter(finding -> !belongsToAnIncident(finding, report))
                .forEach(this::warnOnce);
        protections.keySet().retainAll(report.pools().keySet());
        report.pools().forEach((name, pool) -> {
            if (pool.protection() != null) {
                protections
                        .computeIfAbsent(name, _ -> new ProtectionLog(log, name))
                        .follow(pool.protection(), pool.maximumPoolSize(), Instant.parse(report.time()));
            }
        });
    }

    private void follow(Incident incident, Report report) {
        if (incident.number() > lastIncident) {
            lastIncident = incident.number();
            open.put(lastIncident, new IncidentStory(log));
        }
        Optional.ofNullable(open.get(incident.number())).ifPresent(story -> story.follow(incident, report));
    }

    private static boolean belongsToAnIncident(Finding finding, Report report) {
        PoolReport pool = finding.pool() == null ? null : report.pools().get(finding.pool());
        return finding.id().equals(FindingIds.CAUSE_UNDECIDED)
                || (pool != null
                        && pool.risk().atLeast(Risk.HIGH)
                        && finding.id().equals(pool.cause()));
    }

    public synchronized void warnOnce(Finding finding) {
        if (finding.severity() == Severity.INFO
                || !(warnsOfSettings
                        || finding.culprit() != null
                        || finding.id().equals(FindingIds.GUARD_FAULT))) {
            return;
        }
        // Findings of one id differ by their code, by their limit, or by the setting that they name.
        String subject = finding.id().equals(FindingIds.SETTING_IGNORED) ? finding.summary() : finding.culpritMethod();
        if (warned.add(Arrays.asList(
                finding.id(),
                finding.pool(),
                finding.server(),
                subject,
                finding.evidence().get("scope")))) {
            log.standing(LogEntry.of("finding", true, finding.id() + ": " + finding.summary())
                    .explaining(finding));
            if (warned.size() > MAX_REMEMBERED) {
                warned.removeFirst();
            }
        }
    }

    /** Logs what has been held back, and how the open incidents stand at this step of a shutdown. */
    public synchronized void atShutdown(Report report, String step) {
        accept(report);
        for (int i = 0; i < MOST_AT_SHUTDOWN && log.isHolding(); i++) {
            log.flush();
        }
        report.incidents().stream()
                .filter(incident -> incident.ended() == null)
                .limit(MOST_AT_SHUTDOWN)
                .forEach(
                        incident -> IncidentStory.state("shutdown", "has an open incident as " + step, incident, report)
                                .write());
    }
}
