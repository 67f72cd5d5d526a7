package io.github.poolguard.internal.budget;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The budget settings for all servers.
 *
 * @param poolerInstances the PgBouncer processes behind each address
 */
public record Fleets(Fleet general, List<ForServer> servers, int poolerInstances) {

    /**
     * Those for one server.
     *
     * @param property where they were set
     * @param match the server's address, or the name of a pool on it
     */
    public record ForServer(String property, String match, Fleet fleet) {

        boolean matches(List<BudgetedPool> pools) {
            return pools.stream().anyMatch(pool -> matches(pool.name(), pool.server()));
        }

        boolean matches(String pool, String server) {
            return Stream.of(pool, server)
                    .anyMatch(name -> name.equalsIgnoreCase(match)
                            || name.toLowerCase(Locale.ROOT).startsWith(match.toLowerCase(Locale.ROOT) + ":"));
        }
    }

    public boolean mayStopStartUp() {
        return general.failWhenExceeded()
                || servers.stream().anyMatch(each -> each.fleet().failWhenExceeded());
    }

    /** The properties that are for none of these pools or their servers. */
    public List<String> unmatched(List<BudgetedPool> pools) {
        return servers.stream()
                .filter(each -> !each.matches(pools))
                .map(ForServer::property)
                .toList();
    }

    public boolean declaresDirect(String pool, String server) {
        return first(each -> each.matches(pool, server)).direct();
    }

    Fleet of(List<BudgetedPool> poolsOnOneServer) {
        return first(each -> each.matches(poolsOnOneServer));
    }

    private Fleet first(Predicate<ForServer> matches) {
        return servers.stream()
                .filter(matches)
                .map(ForServer::fleet)
                .findFirst()
                .orElse(general);
    }
}
