package io.github.poolguard;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * The state of all pools at one moment. Immutable. The records of a report are for reading, and may gain components.
 *
 * @param risk the worst risk of any pool; unknown, and not low, while a pool cannot be examined
 * @param summary the worst thing now, and what to do about it
 * @param time when the report was made, in ISO-8601
 * @param since when this run of Pool Guard began, and with it its record of incidents
 * @param staleSeconds the age of the report, once it is no longer being renewed; every risk is then unknown
 * @param findings worst first
 * @param pools by name
 * @param budgets one for each connection limit, worst first
 * @param shards the declared groups of shards
 * @param incidents the latest spells of high risk, newest first
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Report(
        Risk risk,
        String summary,
        String time,
        String since,
        @Nullable Long staleSeconds,
        List<Finding> findings,
        Map<String, PoolReport> pools,
        List<Budget> budgets,
        List<ShardGroup> shards,
        List<Incident> incidents)
        implements OperationResponseBody {}
