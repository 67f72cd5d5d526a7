package io.github.poolguard.internal.actuate;

import io.github.poolguard.Budget;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.PoolReport;
import io.github.poolguard.Protection;
import io.github.poolguard.Report;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One meter's name and tags, and which of them a report has. */
@SuppressWarnings("EnumOrdinal") // The documented gauge values are the order of the constants.
record Series(Series.Kind kind, Tags tags) {

    /** With {@code counts}, it is a counter and not a gauge. */
    record Kind(String name, @Nullable String unit, String description, boolean counts) {
        Kind(String name, @Nullable String unit, String description) {
            this(name, unit, description, false);
        }
    }

    private record Figure<T>(Kind kind, Function<T, @Nullable Number> value) {

        Figure(String name, @Nullable String unit, String description, Function<T, @Nullable Number> value) {
            this(new Kind("poolguard." + name, unit, description), value);
        }
    }

    private static final String CONNECTIONS = "connections";
    private static final Kind FINDINGS = new Kind("poolguard.findings", null, "Active findings");

    private static final Kind CAUSE = new Kind("poolguard.cause", null, "1 for the cause of a pool's raised risk");
    private static final Kind ACCEPTED =
            new Kind("poolguard.accepted", null, "1 for active findings that poolguard.ignore accepts");
    private static final Kind STALE = new Kind(
            "poolguard.report.stale", "seconds", "The age of a report that is no longer being renewed; otherwise 0");
    private static final Kind PROTECTING =
            new Kind("poolguard.protection.active", null, "0 while protection is on but stands aside");
    private static final Kind LIMIT =
            new Kind("poolguard.protection.limit", CONNECTIONS, "The most that a limited unit of work may hold");
    private static final Kind REFUSED =
            new Kind("poolguard.protection.refused", null, "Borrows that protection has refused", true);
    private static final Kind RECLAIMED =
            new Kind("poolguard.protection.reclaimed", null, "Leaked connections that protection has evicted", true);

    private static final List<Figure<PoolReport>> RISK = List.of(new Figure<>(
            "risk",
            null,
            "0 unknown, 1 low, 2 elevated, 3 high, 4 exhausted",
            pool -> pool.risk().ordinal()));
    private static final List<Figure<PoolReport>> POOL = List.of(
            new Figure<>("max", CONNECTIONS, "The pool's maximum size", PoolReport::maximumPoolSize),
            new Figure<>(
                    "recommended", CONNECTIONS, "The size that the real traffic needs", PoolReport::recommendedSize),
            new Figure<>(
                    "time.to.exhaustion",
                    "seconds",
                    "Present only while there is a forecast",
                    pool -> pool.forecast() == null ? null : pool.forecast().secondsToExhaustion()),
            new Figure<>("waiting", "threads", "Borrowers waiting now", PoolReport::waiting),
            new Figure<>("leaked", CONNECTIONS, "Connections abandoned by their owner", PoolReport::leaked),
            new Figure<>(
                    "oldest.hold",
                    "seconds",
                    "Age of the oldest hold that is not on purpose",
                    PoolReport::oldestHoldSeconds));

    private static final List<Figure<LittlesLaw>> LAW = List.of(
            new Figure<>(
                    "busy", CONNECTIONS, "Connections held, averaged over the window", LittlesLaw::busyConnections),
            new Figure<>("demand", CONNECTIONS, "Connections that would be busy if nobody waited", LittlesLaw::demand),
            new Figure<>("utilization", "ratio", "Busy connections over the pool's size", LittlesLaw::utilization),
            new Figure<>("required", CONNECTIONS, "The size that Little's Law asks for", LittlesLaw::requiredSize));

    private static final List<Figure<Budget>> BUDGET = List.of(
            new Figure<>(
                    "budget.status",
                    null,
                    "0 fits, 1 unknown, 2 exceeded during a rollout, 3 exceeded",
                    budget -> budget.status().ordinal()),
            new Figure<>("budget.usable", CONNECTIONS, "The limit less reserved slots", Budget::usable),
            new Figure<>("budget.instance", CONNECTIONS, "This instance's pools under the limit", Budget::perReplica),
            new Figure<>(
                    "budget.pooler",
                    CONNECTIONS,
                    "The most that PgBouncer may open under the limit",
                    budget -> Objects.requireNonNullElse(budget.poolerCeiling(), 0L)),
            new Figure<>(
                    "budget.undeclared",
                    CONNECTIONS,
                    "Sessions that are neither this application's nor declared",
                    Budget::undeclaredClients),
            new Figure<>(
                    "budget.service.peak",
                    CONNECTIONS,
                    "All replicas, without other clients",
                    budget -> own(budget.required(), budget)),
            new Figure<>(
                    "budget.service.rollout",
                    CONNECTIONS,
                    "The same during a rollout",
                    budget -> own(budget.requiredDuringRollout(), budget)),
            new Figure<>("budget.required", CONNECTIONS, "All replicas and other clients", Budget::required),
            new Figure<>("budget.rollout", CONNECTIONS, "The same during a rollout", Budget::requiredDuringRollout),
            new Figure<>("budget.max.replicas", null, "The most replicas that fit", Budget::maxReplicas));

    static Map<Series, Double> valuesIn(Report report) {
        Map<Series, Double> latest = new HashMap<>();
        Long stale = report.staleSeconds();
        latest.put(new Series(STALE, Tags.empty()), stale == null ? 0 : stale.doubleValue());
        report.pools().forEach((name, pool) -> {
            Tags tags = Tags.of("pool", name);
            read(RISK, pool, tags, latest);
            Optional.ofNullable(pool.cause())
                    .ifPresent(cause -> latest.put(new Series(CAUSE, tags.and("cause", cause)), 1.0));
            Optional.ofNullable(pool.protection())
                    .ifPresent(protection -> read(protection, stale == null, tags, latest));
            // A pool of which nothing could be read has no size.
            if (stale == null && pool.maximumPoolSize() > 0) {
                read(POOL, pool, tags, latest);
                Optional.ofNullable(pool.littlesLaw()).ifPresent(law -> read(LAW, law, tags, latest));
            }
        });

        report.budgets()
                .forEach(budget -> read(
                        BUDGET,
                        budget,
                        Tags.of(
                                "server",
                                budget.server(),
                                "server.id",
                                Objects.requireNonNullElse(budget.serverId(), budget.server()),
                                "scope",
                                lower(budget.scope()),
                                "limit",
                                orEmpty(budget.name())),
                        latest));
        report.findings().stream()
                .collect(Collectors.groupingBy(finding -> Tags.of(
                        "id", finding.id(), "pool", orEmpty(finding.pool()), "server", orEmpty(finding.server()))))
                .forEach((tags, alike) -> {
                    if (alike.stream().allMatch(finding -> finding.accepted() != null)) {
                        latest.put(new Series(ACCEPTED, tags), 1.0);
                    }
                });
        report.findings()
                .forEach(finding -> latest.merge(
                        new Series(
                                FINDINGS,
                                Tags.of(
                                        "id",
                                        finding.id(),
                                        "severity",
                                        lower(finding.severity()),
                                        "pool",
                                        orEmpty(finding.pool()),
                                        "server",
                                        orEmpty(finding.server()))),
                        1.0,
                        Double::sum));
        return latest;
    }

    private static void read(Protection protection, boolean fresh, Tags tags, Map<Series, Double> into) {
        into.put(new Series(PROTECTING, tags), fresh && protection.active() ? 1.0 : 0);
        protection.limited().stream()
                .filter(_ -> fresh)
                .forEach(limit ->
                        into.put(new Series(LIMIT, tags.and("work", limit.work())), (double) limit.connections()));
        protection
                .refusedByWork()
                .forEach((work, count) -> into.put(new Series(REFUSED, tags.and("work", work)), (double) count));
        into.put(
                new Series(RECLAIMED, tags),
                protection.reclaimed().stream()
                        .mapToDouble(Protection.Reclaimed::connections)
                        .sum());
    }

    private static <T> void read(List<Figure<T>> figures, T source, Tags tags, Map<Series, Double> into) {
        for (Figure<T> figure : figures) {
            Number value = figure.value().apply(source);
            if (value != null) {
                into.put(new Series(figure.kind(), tags), value.doubleValue());
            }
        }
    }

    private static @Nullable Long own(@Nullable Long required, Budget budget) {
        return required == null ? null : required - budget.otherClients();
    }

    private static String lower(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }
}
