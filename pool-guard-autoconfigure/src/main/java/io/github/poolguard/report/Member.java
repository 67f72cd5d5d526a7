package io.github.poolguard.report;

import io.github.poolguard.diagnosis.ServerSight;
import org.jspecify.annotations.Nullable;

/**
 * One pool, as the budget sees it.
 *
 * @param server the address that it connects to
 */
record Member(
        String name,
        String server,
        int size,
        ServerSight sight,
        @Nullable String propertyPrefix) {}
