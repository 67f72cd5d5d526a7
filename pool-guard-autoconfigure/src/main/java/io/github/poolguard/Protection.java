package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What protection is doing in one pool.
 *
 * @param active false while borrows go straight to Hikari, as after a fault or while the pool is suspended
 * @param reserved the connections that are kept for quick units of work
 * @param limited the units that have been held back in the last seconds
 * @param refused the borrows that have been refused since start-up
 * @param refusedByWork the same for each unit of work; {@code (others)} sums those that there is no room to list
 * @param reclaimed the leaked connections that have been evicted since start-up
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Protection(
        boolean active,
        int reserved,
        List<Limit> limited,
        long refused,
        Map<String, Long> refusedByWork,
        List<Reclaimed> reclaimed) {

    /**
     * A unit of work whose holds are slow, and which may not have the whole pool.
     *
     * @param connections the most that it may hold, together with any other slow unit
     */
    public record Limit(String work, int connections, int holding, int waiting) {}

    /**
     * The leaked connections that were borrowed in one place.
     *
     * @param culprit absent if no stack was taken of the borrow
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Reclaimed(@Nullable String culprit, String work, long connections) {}
}
