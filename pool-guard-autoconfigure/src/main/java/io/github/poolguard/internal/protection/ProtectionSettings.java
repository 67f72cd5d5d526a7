package io.github.poolguard.internal.protection;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of protection, when it is on.
 *
 * @param reclaimAfter absent if leaked connections are left alone
 */
public record ProtectionSettings(Duration maxWait, @Nullable Duration reclaimAfter) {}
