package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import java.util.Optional;

/** Open-in-view is active, whether by default or on purpose. */
public final class OpenInViewOn {

    private OpenInViewOn() {}

    public static Optional<Finding> find(Application application) {
        return !application.openInView()
                ? Optional.empty()
                : Optional.of(
                        turnOff(
                                new FindingBuilder(FindingKind.OPEN_IN_VIEW, Severity.WARNING),
                                "Open-in-view is on, so a request that uses JPA keeps its connection until the response is written; set spring.jpa.open-in-view=false."));
    }

    public static Finding turnOff(FindingBuilder finding, String summary) {
        return finding.property("spring.jpa.open-in-view", false)
                .say(
                        summary,
                        "Turn it off, and remove any OpenEntityManagerInViewFilter. Lazy loading outside a transaction will then throw"
                                + " LazyInitializationException: fetch what the view needs with a join fetch, an entity graph or a projection.");
    }
}
