package io.github.poolguard.autoconfigure;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The {@code poolguard.*} properties.
 *
 * @param enabled Whether to enable Pool Guard. When false, the application context is left untouched.
 * @param window Span of the Little's Law figures, from 1s to 1h. A plain number is in seconds.
 * @param targetUtilization Share of a pool that should be busy on average, such as 0.65 or 65%.
 * @param targetWaiting Share of borrows that may wait over 1 ms at the recommended size, such as 0.05 or 5%.
 * @param tagConnections Whether to name sessions after the application and instance, which makes the count of replicas exact.
 * @param ignore Findings that are accepted, each as id, id:pool or id:com.acme.Class.method.
 */
@ConfigurationProperties("poolguard")
public record PoolGuardProperties(
        @DefaultValue("true") boolean enabled,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
        Duration window,

        @DefaultValue("0.65") String targetUtilization,
        @DefaultValue("5%") String targetWaiting,
        @DefaultValue("false") boolean tagConnections,
        @DefaultValue List<String> ignore,
        @DefaultValue BudgetProperties budget,
        @DefaultValue PgBouncer pgbouncer,
        @DefaultValue ShardProperties shards,
        @DefaultValue ProtectionProperties protection,
        @DefaultValue TestProperties test) {

    /**
     * Protection, which keeps one unit of work from taking a whole pool.
     *
     * @param enabled Whether to keep connections for quick work, and to refuse requests that would wait too long.
     * @param maxWait Wait above which a request is refused, from 10ms to 60s. A plain number is in seconds.
     * @param reclaimAfter Time that a leaked connection lies unused before it is evicted, such as 60s, or never.
     */
    public record ProtectionProperties(
            @DefaultValue("false") boolean enabled,

            @DefaultValue("2s") @DurationUnit(ChronoUnit.SECONDS)
            Duration maxWait,

            @DefaultValue("never") String reclaimAfter) {}

    /**
     * For the module pool-guard-test.
     *
     * @param mode Whether a test that would empty a pool fails, is listed at the end of the run, or is left alone.
     */
    public record TestProperties(@DefaultValue("fail") TestMode mode) {}

    /** What is done about a test that would empty a pool. */
    public enum TestMode {
        FAIL,
        WARN,
        OFF
    }

    /** What an exceeded budget does at start-up. */
    public enum OnExceeded {
        WARN,
        FAIL
    }

    /**
     * PgBouncer's console, reached at the address that the pool connects to.
     *
     * @param username Member of PgBouncer's stats_users.
     * @param password Password of that user.
     * @param instances PgBouncer processes behind the address, as each has limits of its own.
     */
    public record PgBouncer(
            @Nullable String username,
            @DefaultValue("") String password,
            @DefaultValue("1") int instances) {

        @Override
        public String toString() {
            return "PgBouncer[username=" + username + ", instances=" + instances + "]";
        }
    }

    /**
     * Pools that are the shards of one database.
     *
     * @param spike How far above the mean one shard may go, such as 0.5 or 50%.
     * @param groups Pool names for each group of shards, in which * matches any text.
     */
    public record ShardProperties(
            @DefaultValue("50%") String spike, @DefaultValue Map<String, List<String>> groups) {}

    /**
     * The connection budget.
     *
     * @param replicas Replicas of this application at the autoscaler's peak.
     * @param surge Extra replicas during a rollout, as a percentage or a count.
     * @param maxConnections Connections that the server allows, for servers that cannot be read.
     * @param onExceeded Whether an exceeded budget stops start-up, which may then take up to 5 seconds longer.
     * @param direct Whether each connection is a session of its own on the server, even through a proxy.
     * @param otherClients Other users of the server, by a name of your choice.
     * @param servers Settings for particular servers, by address or pool name.
     */
    public record BudgetProperties(
            @Nullable Integer replicas,
            @DefaultValue("25%") String surge,
            @Nullable Integer maxConnections,
            @DefaultValue("warn") OnExceeded onExceeded,
            @DefaultValue("false") boolean direct,
            @DefaultValue Map<String, OtherClient> otherClients,
            @DefaultValue Map<String, Server> servers) {}

    /**
     * Another user of the server, which needs replicas x (pool-size + overflow) connections.
     *
     * @param replicas Processes of this client at its peak.
     * @param poolSize Connections that each process keeps.
     * @param overflow Connections that each process may open beyond its pool size.
     * @param role Role that it connects as, to count it against that role's limit.
     * @param database Database that it connects to, to count it against that database's limit.
     * @param viaPooler Whether it connects through PgBouncer, and so counts against max_client_conn instead.
     */
    public record OtherClient(
            @DefaultValue("1") int replicas,
            @DefaultValue("1") int poolSize,
            @DefaultValue("0") int overflow,
            @Nullable String role,
            @Nullable String database,
            @DefaultValue("false") boolean viaPooler) {}

    /**
     * Budget settings for one server. What is left out is taken from the general settings.
     *
     * @param match Address of the server or name of a pool on it, where the key cannot spell it.
     * @param replicas Replicas of this application that connect to this server.
     * @param surge Extra replicas during a rollout, as a percentage or a count.
     * @param maxConnections Connections that this server allows.
     * @param onExceeded Whether an exceeded budget on this server stops start-up.
     * @param direct Whether each connection is a session of its own on this server, even through a proxy.
     * @param otherClients Further users of this server; one with the name of a general client replaces it.
     */
    public record Server(
            @Nullable String match,
            @Nullable Integer replicas,
            @Nullable String surge,
            @Nullable Integer maxConnections,
            @Nullable OnExceeded onExceeded,
            @Nullable Boolean direct,
            @DefaultValue Map<String, OtherClient> otherClients) {}
}
