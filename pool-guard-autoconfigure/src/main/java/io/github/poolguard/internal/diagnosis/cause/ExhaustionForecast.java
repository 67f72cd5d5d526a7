package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.Forecast;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import io.github.poolguard.internal.snapshot.LoadLevel;
import io.github.poolguard.internal.support.Words;
import java.util.Optional;

/** Utilisation is rising steadily towards the pool's size. */
final class ExhaustionForecast {

    private ExhaustionForecast() {}

    static Optional<Finding> find(PoolFacts c) {
        Forecast forecast = c.assessment().forecast();
        if (forecast == null
                || forecast.basis() != Forecast.Basis.TREND
                || c.assessment().load() != LoadLevel.SHORT) {
            return Optional.empty();
        }
        return Optional.of(
                c.finding(FindingKind.EXHAUSTION_FORECAST, Severity.WARNING)
                        .evidence("secondsToExhaustion", forecast.secondsToExhaustion())
                        .evidence(
                                "utilization", c.connections(c.recent().usage().held()) / c.size())
                        .say(
                                "Pool '" + c.name() + "' has been filling for two minutes, and will be full in about "
                                        + Words.duration(forecast.secondsToExhaustion()) + "; act on its cause now.",
                                "Add replicas if the budget allows, or shed load, unless the pool's cause points at hold time."));
    }
}
