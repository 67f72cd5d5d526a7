package io.github.poolguard.diagnosis;

import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import org.jspecify.annotations.Nullable;

/**
 * A pool's risk, and what raised it.
 *
 * @param littlesLaw absent until there is traffic
 * @param shortfall whether the required size has been above the pool's for long enough to matter
 */
public record Assessment(Risk risk, @Nullable LittlesLaw littlesLaw, boolean shortfall) {

    /** Whether the pool lacks connections, as opposed to merely losing some. */
    public boolean pressed() {
        return shortfall || risk.atLeast(Risk.HIGH);
    }
}
