package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import java.util.Map;

/** Builds findings. */
public final class Findings {

    private Findings() {}

    public static Finding of(String id, String pool, String culprit, String summary, Map<String, Object> evidence) {
        return new Finding(
                id,
                Severity.CRITICAL,
                pool,
                null,
                summary,
                evidence,
                culprit,
                null,
                "GET /a",
                "4bf92f35",
                null,
                null,
                "Mend it.",
                null);
    }
}
