package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.LoadLevel;

/**
 * All that a report feeds back to the sampling of its pool.
 *
 * @param load decides how closely holders and the server are looked at
 * @param timeoutDiagnosis the line that a borrow which times out will carry
 */
public record SamplingPolicy(LoadLevel load, String timeoutDiagnosis) {

    public static final String NO_DIAGNOSIS = "no diagnosis yet, see /actuator/poolguard";

    static final SamplingPolicy INITIAL = new SamplingPolicy(LoadLevel.CALM, NO_DIAGNOSIS);
}
