package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.internal.diagnosis.FindingKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool in one report, as the record of incidents takes it.
 *
 * @param timeouts since start-up
 * @param strained whether borrowers are waiting, or every connection is taken
 * @param recovering whether the cause is over, and only its queue is left
 * @param findings worst first; not empty at a raised risk
 */
record Moment(
        String pool,
        Risk risk,
        int waiting,
        long timeouts,
        boolean strained,
        @Nullable Finding cause,
        boolean recovering,
        List<Finding> findings) {

    Finding lead() {
        return cause != null
                ? cause
                : findings.stream()
                        .filter(FindingKind.CAUSE_UNDECIDED::is)
                        .findFirst()
                        .orElse(findings.get(0));
    }
}
