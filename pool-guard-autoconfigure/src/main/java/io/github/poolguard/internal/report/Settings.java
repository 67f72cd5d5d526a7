package io.github.poolguard.internal.report;

import io.github.poolguard.internal.budget.Fleets;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.probe.PoolerConsole;
import io.github.poolguard.internal.protection.ProtectionSettings;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pool Guard's settings as plain values.
 *
 * @param shardGroups for each group, which pool names belong to it
 * @param protection absent while it is off
 */
public record Settings(
        Duration window,
        double targetUtilization,
        double targetWaiting,
        Fleets fleets,
        @Nullable PoolerConsole console,
        double spike,
        Map<String, Predicate<String>> shardGroups,
        AcceptedFindings accepted,
        @Nullable ProtectionSettings protection) {}
