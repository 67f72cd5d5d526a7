package io.github.poolguard.internal.actuate;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.Incident;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Report;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs each standing warning once, and each incident's diagnosis and end; never a flood. Thread-safe. */
public final class ReportLog implements Consumer<Report> {

    private static final Log LOG = LogFactory.getLog(PoolGuard.class);

    /** Twenty entries in five minutes tell an incident, and are no flood. */
    private static final Duration SPELL = Duration.ofMinutes(5);

    private static final int ENTRIES_PER_SPELL = 20;
    private static final int MAX_REMEMBERED = 1000;

    private final Set<String> warned = new HashSet<>();

    /** The incidents that have been logged and not yet closed, and whether their cause was known. */
    private final Map<Long, Boolean> announced = new HashMap<>();

    /** The last advice for each pool that has been too small in an incident. */
    private final Map<String, String> sizesAdvised = new HashMap<>();

    private Instant spellStart = Instant.MIN;
    private int entries;

    @Override
    public synchronized void accept(Report report) {
        for (Finding finding : report.findings()) {
            PoolReport pool = finding.pool() == null ? null : report.pools().get(finding.pool());
            boolean inIncident = pool != null && pool.risk().atLeast(Risk.HIGH);
            if (finding.severity() != Severity.INFO
                    && !inIncident
                    && !finding.id().equals(FindingIds.CAUSE_UNDECIDED)) {
                warnOnce(finding, report.time());
            }
            if (inIncident && finding.id().equals(FindingIds.POOL_TOO_SMALL)) {
                warnOfAnotherSize(finding, report.time());
            }
        }
        sizesAdvised
                .keySet()
                .removeIf(pool -> report.incidents().stream()
                        .noneMatch(incident ->
                                incident.ended() == null && incident.pool().equals(pool)));
        for (Incident incident : report.incidents()) {
            Boolean decided = announced.get(incident.number());
            if (incident.ended() != null) {
                if (announced.remove(incident.number()) != null) {
                    LOG.info("Pool '" + Words.oneLine(incident.pool()) + "' has recovered after "
                            + Duration.between(Instant.parse(incident.started()), Instant.parse(incident.ended()))
                                    .toSeconds()
                            + " s, with "
                            + incident.timeouts() + " failed borrows.");
                }
            } else if ((decided == null || (!decided && incident.cause() != null)) && mayLog(report.time())) {
                announced.put(incident.number(), incident.cause() != null);
                LOG.warn(diagnosis(incident));
            }
        }
    }

    /** So that the last size in the log is the one in the report. */
    private void warnOfAnotherSize(Finding finding, String time) {
        String before = sizesAdvised.put(String.valueOf(finding.pool()), finding.fix());
        if (before != null && !before.equals(finding.fix()) && mayLog(time)) {
            LOG.warn(finding.id() + ": " + Words.oneLine(finding.summary()) + workAndFix(finding));
        }
    }

    public synchronized void warnOnce(Finding finding, String time) {
        if (warned.size() < MAX_REMEMBERED
                && warned.add(finding.id() + " " + finding.pool() + " " + finding.server())
                && mayLog(time)) {
            LOG.warn(finding.id() + ": " + Words.oneLine(finding.summary()) + workAndFix(finding));
        }
    }

    private static String diagnosis(Incident incident) {
        StringBuilder text = new StringBuilder("Pool '" + Words.oneLine(incident.pool()) + "' is at risk "
                + incident.peakRisk() + " with " + incident.peakWaiting() + " waiting.");
        for (Finding finding : incident.findings()) {
            text.append("\n  ")
                    .append(finding.id())
                    .append(": ")
                    .append(Words.oneLine(finding.summary()))
                    .append("\n    Evidence: ")
                    .append(Words.oneLine(finding.evidence().toString()));
            if (finding.largerPool() != null) {
                text.append("\n    A larger pool ").append(finding.largerPool()).append('.');
            }
            text.append(workAndFix(finding));
        }
        return text.toString();
    }

    private static String workAndFix(Finding finding) {
        String work = finding.work() == null
                ? ""
                : "\n    Work: " + Words.oneLine(finding.work())
                        + (finding.traceId() == null ? "" : ", trace " + finding.traceId());
        String path = finding.path() == null || finding.path().size() < 2
                ? ""
                : "\n    Path: " + Words.oneLine(String.join(" > ", finding.path()));
        return work
                + path
                + finding.fix()
                        .lines()
                        .map(Words::oneLine)
                        .collect(Collectors.joining("\n      ", "\n    Fix:\n      ", ""));
    }

    private boolean mayLog(String time) {
        Instant now = Instant.parse(time);
        // The wall clock may have been set back.
        if (now.minus(SPELL).isAfter(spellStart) || now.plus(SPELL).isBefore(spellStart)) {
            spellStart = now;
            entries = 0;
        }
        if (entries == ENTRIES_PER_SPELL) {
            LOG.warn("Pool Guard has more to say than it will log in five minutes; see /actuator/poolguard.");
        }
        entries = Math.min(entries + 1, ENTRIES_PER_SPELL + 1);
        return entries <= ENTRIES_PER_SPELL;
    }
}
