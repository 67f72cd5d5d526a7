package io.github.poolguard.diagnosis;

import io.github.poolguard.Forecast;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import org.jspecify.annotations.Nullable;

/**
 * A pool's risk, and what raised it.
 *
 * @param littlesLaw absent until there is traffic
 * @param shortfall whether the required size has been above the pool's for long enough to matter
 * @param queueing whether borrowers are waiting or failing
 * @param pressed whether the pool lacks connections or soon will, as opposed to merely losing some
 */
public record Assessment(
        Risk risk,
        @Nullable LittlesLaw littlesLaw,
        @Nullable Forecast forecast,
        boolean shortfall,
        boolean queueing,
        boolean pressed) {

    public static final Assessment NONE = new Assessment(Risk.UNKNOWN, null, null, false, false, false);
}
