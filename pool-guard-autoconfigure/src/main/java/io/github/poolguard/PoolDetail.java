package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * One pool in depth.
 *
 * @param holders the open holds, oldest first
 * @param work the units of work by held time, largest first; between them they have all of it
 * @param callSites by held time, largest first
 * @param callSitesSeconds the span that both cover, which is only the last seconds while borrowers are waiting
 * @param database what the server says of this pool's role and database
 * @param history the last minutes, oldest first
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PoolDetail(
        String name,
        PoolReport pool,
        List<Finding> findings,
        List<Holder> holders,
        List<Work> work,
        List<CallSite> callSites,
        double callSitesSeconds,
        @Nullable Database database,
        List<Point> history)
        implements OperationResponseBody {

    /**
     * A connection that is borrowed now.
     *
     * @param work the route, task or listener that borrowed it
     * @param traceId present if the application traces
     * @param state {@code IN_DATABASE}, {@code IN_TRANSACTION}, {@code NO_TRANSACTION}, {@code OWNER_ENDED},
     *     {@code LEAKED} or {@code HELD_ON_PURPOSE}
     * @param site where it was borrowed; absent if that stack was not sampled
     * @param statement the masked statement in progress, or else the last one
     * @param doing what its thread was last seen doing
     * @param doingAt where in the application that was
     * @param backendId the server's id for the session
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Holder(
            double ageSeconds,
            String thread,
            String work,
            @Nullable String traceId,
            String state,
            @Nullable String site,
            @Nullable String statement,
            @Nullable String doing,
            @Nullable String doingAt,
            @Nullable Long backendId) {}

    /**
     * A unit of work, with the connections that it keeps busy on average. These figures count every borrow.
     *
     * @param name a route such as {@code POST /orders/{id}}, a task's or listener's {@code Class.method}, {@code start-up}, or
     *     a thread's name without its numbers; {@code (others)} sums those that there is no room to list
     * @param share its part of the pool's held time
     * @param meanHoldMillis absent if it has not borrowed in this span
     * @param inDatabase the connections inside the driver
     * @param inTransaction those outside it with a transaction open
     * @param noTransaction those outside it with none
     * @param waiting its borrowers that are waiting now
     * @param refused its borrows that protection refused in this span
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Work(
            String name,
            double share,
            double borrowsPerSecond,
            @Nullable Double meanHoldMillis,
            double connections,
            double inDatabase,
            double inTransaction,
            double noTransaction,
            int waiting,
            long refused) {}

    /**
     * A place that borrows, with the connections that it keeps busy on average.
     *
     * @param site absent for holds whose stack was not sampled
     * @param work the unit of work with most of its held time
     * @param share its part of the pool's held time
     * @param inDatabase the connections inside the driver
     * @param inTransaction those outside it with a transaction open
     * @param noTransaction those outside it with none
     * @param statement the masked statement that was most often seen running
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record CallSite(
            @Nullable String site,
            @Nullable String repositoryMethod,
            @Nullable String work,
            double share,
            double borrowsPerSecond,
            double connections,
            double inDatabase,
            double inTransaction,
            double noTransaction,
            @Nullable String statement) {}

    /**
     * The server's side.
     *
     * @param sessionsByState the sessions of this role and database, from every replica
     * @param unknown what this role may not see, and the grant that would show it
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Database(
            String version,
            long ageSeconds,
            Map<String, Integer> sessionsByState,
            @Nullable Double oldestIdleInTransactionSeconds,
            Map<String, Object> figures,
            List<String> unknown) {}

    /** About one second of history. */
    public record Point(long epochMillis, double busy, double demand, int size, int waiting) {}
}
