package io.github.poolguard.report;

import io.github.poolguard.budget.Fleet;
import io.github.poolguard.tracking.PoolerConsole;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pool Guard's settings as plain values.
 *
 * @param fleets the budget settings for particular servers
 * @param shardGroups for each group, which pool names belong to it
 */
public record Settings(
        Duration window,
        double targetUtilization,
        double targetWaiting,
        Fleet fleet,
        List<ServerFleet> fleets,
        @Nullable PoolerConsole console,
        int poolerInstances,
        double spike,
        Map<String, Predicate<String>> shardGroups) {

    /**
     * Budget settings for one server.
     *
     * @param property where they were set
     * @param match the server's address, or the name of a pool on it
     */
    public record ServerFleet(String property, String match, Fleet fleet) {

        boolean matches(Collection<String> names) {
            return names.stream()
                    .anyMatch(name -> name.equalsIgnoreCase(match)
                            || name.toLowerCase(Locale.ROOT).startsWith(match.toLowerCase(Locale.ROOT) + ":"));
        }
    }

    boolean mayStopStartUp() {
        return fleet.failWhenExceeded()
                || fleets.stream().anyMatch(each -> each.fleet().failWhenExceeded());
    }

    Fleet fleetFor(Collection<String> names) {
        return fleets.stream()
                .filter(each -> each.matches(names))
                .map(ServerFleet::fleet)
                .findFirst()
                .orElse(fleet);
    }
}
