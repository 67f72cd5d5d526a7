package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import java.util.List;
import java.util.Optional;

/** A liveness or readiness probe that borrows from the pool, and so fails in an incident. */
public final class HealthProbes {

    private HealthProbes() {}

    public static Optional<Finding> find(Application application) {
        List<String> groups = application.probesWithDatabase();
        if (groups.isEmpty()) {
            return Optional.empty();
        }
        FindingBuilder finding =
                new FindingBuilder(FindingKind.HEALTH_PROBE_NEEDS_POOL, Severity.WARNING).evidence("groups", groups);
        groups.forEach(group -> finding.property("management.endpoint.health.group." + group + ".exclude", "db"));
        return Optional.of(
                finding.say(
                        "The " + String.join(" and the ", groups)
                                + " probe borrows a connection, so an empty pool would get this instance "
                                + (groups.contains("liveness") ? "killed" : "taken out of service")
                                + " and put its report out of reach; take db out of that group.",
                        "Every replica would fail the probe at about the same time. Add db to whatever the group excludes already."));
    }
}
