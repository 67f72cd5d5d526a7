package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Forecast;
import io.github.poolguard.LittlesLaw;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.snapshot.LoadLevel;
import org.jspecify.annotations.Nullable;

/**
 * A pool's risk, and what raised it.
 *
 * @param load which may be calm at a raised risk, when the pool is merely losing connections
 * @param throttle whether jobs keep the pool full, and only wait their turn for it
 * @param littlesLaw absent until there is traffic
 */
public record Assessment(
        Risk risk,
        LoadLevel load,
        boolean throttle,
        @Nullable LittlesLaw littlesLaw,
        @Nullable Forecast forecast) {}
