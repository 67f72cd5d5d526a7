package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.stack.Place;
import io.github.poolguard.internal.stack.Site;
import io.github.poolguard.internal.support.Figures;
import io.github.poolguard.internal.support.Fix;
import io.github.poolguard.internal.support.Words;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Finding}. */
public final class FindingBuilder {

    /** Worst first; among equals, those that account for most connections, and then a fault of our own. */
    public static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparingDouble(finding -> Objects.requireNonNullElse(finding.connections(), 0.0))
            .thenComparing(FindingKind.GUARD_FAULT::is)
            .reversed();

    private final FindingKind kind;
    private final Severity severity;
    private final Map<String, Object> evidence = new LinkedHashMap<>();
    private final Fix fix = new Fix();
    private @Nullable String pool;
    private @Nullable String prefix;
    private @Nullable String server;
    private Place place = Place.NOWHERE;
    private @Nullable String culprit;
    private @Nullable String work;
    private @Nullable String traceId;
    private @Nullable Double connections;
    private @Nullable String largerPool;

    public FindingBuilder(FindingKind kind, Severity severity) {
        this.kind = kind;
        this.severity = severity;
        this.largerPool = kind.largerPool;
    }

    public FindingBuilder pool(@Nullable String name, @Nullable String propertyPrefix) {
        pool = name;
        prefix = propertyPrefix;
        return this;
    }

    public FindingBuilder server(@Nullable String name) {
        server = name;
        return this;
    }

    /** Names the code and its unit of work, with the trace of a present holder that is at both, or whose site is not known. */
    public FindingBuilder culprit(Site site, Place line, @Nullable String unit, PoolSnapshot snapshot) {
        traceId = Stream.of(site, Site.UNKNOWN)
                .flatMap(at -> snapshot.holders().stream()
                        .filter(hold -> hold.site().equals(at) && hold.work().equals(unit)))
                .map(OpenHold::traceId)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return culprit(site, line, unit);
    }

    public FindingBuilder culprit(Site site, Place line, @Nullable String unit) {
        place = line;
        culprit = line.culprit() == null ? site.culprit() : line.culprit();
        work = unit;
        return evidence("repositoryMethod", site.repositoryMethod());
    }

    /** Marks the finding as a possible cause of a raised risk. */
    public FindingBuilder accountsFor(double count) {
        connections = Figures.round(count);
        return this;
    }

    /** In place of what a larger pool usually does about this kind. */
    public FindingBuilder largerPool(String effect) {
        largerPool = effect;
        return this;
    }

    /** Unknown values are left out. */
    public FindingBuilder evidence(String name, @Nullable Object value) {
        if (value instanceof Double number) {
            if (Double.isFinite(number)) {
                evidence.put(name, Figures.round(number));
            }
        } else if (value != null && !value.equals("") && !(value instanceof Collection<?> all && all.isEmpty())) {
            evidence.put(name, value);
        }
        return this;
    }

    FindingBuilder property(String name, Object value) {
        fix.property(name, value);
        return this;
    }

    public FindingBuilder poolSetting(String name, long value) {
        fix.poolSetting(prefix, name, value);
        return this;
    }

    public FindingBuilder driverSettings(Map<String, String> settings) {
        settings.forEach((name, value) -> fix.driverSetting(prefix, name, value));
        return this;
    }

    public FindingBuilder statement(String sql) {
        fix.statement(sql);
        return this;
    }

    public static Finding reworded(Finding was, String summary) {
        return changed(was, was.severity(), summary, was.evidence(), was.accepted());
    }

    public static Finding withEvidence(Finding was, String name, String value) {
        Map<String, Object> more = new LinkedHashMap<>(was.evidence());
        more.put(name, value);
        return changed(was, was.severity(), was.summary(), Collections.unmodifiableMap(more), was.accepted());
    }

    static Finding accepted(Finding was, Severity severity) {
        return changed(was, severity, was.summary(), was.evidence(), true);
    }

    private static Finding changed(
            Finding was, Severity severity, String summary, Map<String, Object> evidence, @Nullable Boolean accepted) {
        return new Finding(
                was.id(),
                severity,
                was.pool(),
                was.server(),
                Words.oneLine(summary),
                evidence,
                was.culprit(),
                was.path(),
                was.work(),
                was.traceId(),
                was.connections(),
                was.largerPool(),
                was.fix(),
                accepted);
    }

    public Finding say(String summary, String advice) {
        return new Finding(
                kind.id,
                severity,
                pool,
                server,
                Words.oneLine(summary),
                Collections.unmodifiableMap(evidence),
                culprit,
                place.culprit() == null ? null : place.path(),
                work,
                traceId,
                connections,
                largerPool,
                fix.text(advice),
                null);
    }
}
