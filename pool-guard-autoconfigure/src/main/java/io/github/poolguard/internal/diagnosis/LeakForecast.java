package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * How fast a leak is emptying a pool.
 *
 * @param perSecond counted from the first leak up to now, so that it falls once the leaking stops
 */
public record LeakForecast(double perSecond, double secondsUntilEmpty) {

    /** Absent until a leak is certain, and two lost connections have given it a rate. */
    public static Optional<LeakForecast> of(PoolSnapshot pool) {
        List<OpenHold> lost = pool.leftBehind();
        if (lost.size() < 2 || pool.holders(HoldState.LEAKED).isEmpty()) {
            return Optional.empty();
        }
        double rate = (lost.size() - 0.5) / lost.get(0).ageSeconds();
        return Optional.of(new LeakForecast(rate, Math.max(0, pool.capacity() - lost.size()) / rate));
    }
}
