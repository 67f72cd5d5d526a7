package io.github.poolguard.report;

import io.github.poolguard.budget.Fleet;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/**
 * Pool Guard's settings as plain values.
 *
 * @param fleets the budget settings for particular servers
 */
public record Settings(Duration window, double targetUtilization, Fleet fleet, List<ServerFleet> fleets) {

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

    Fleet fleetFor(Collection<String> names) {
        return fleets.stream()
                .filter(each -> each.matches(names))
                .map(ServerFleet::fleet)
                .findFirst()
                .orElse(fleet);
    }
}
