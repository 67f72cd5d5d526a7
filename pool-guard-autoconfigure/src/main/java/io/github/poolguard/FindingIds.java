package io.github.poolguard;

/**
 * The values of {@link Finding#id()} and {@link PoolReport#cause()}. An id keeps its meaning, but later versions add more, so
 * a switch on them needs a default.
 */
public final class FindingIds {

    /** Borrowers spend too long in the database, on slower statements or on more of them. */
    public static final String SLOW_DATABASE = "slow-database";

    /** The pool's sessions wait for locks in the database. */
    public static final String LOCK_CONTENTION = "lock-contention";

    /** Statements wait inside a pooler for a server connection. */
    public static final String POOLER_QUEUEING = "pooler-queueing";

    /** Connections are kept while the application does something else. */
    public static final String WORK_WHILE_HOLDING = "work-while-holding";

    /** A request's entity manager keeps its connection between transactions. */
    public static final String OPEN_IN_VIEW_HOLD = "open-in-view-hold";

    /** A request or task borrows while it holds a connection of the same pool. */
    public static final String NESTED_ACQUISITION = "nested-acquisition";

    /** Connections were left behind by whoever borrowed them. */
    public static final String CONNECTION_LEAK = "connection-leak";

    /** The pool cannot fill, because the server refuses more connections. */
    public static final String SERVER_CONNECTIONS_EXHAUSTED = "server-connections-exhausted";

    /** Connections are refused, hang, or are rejected for their credentials. */
    public static final String DATABASE_UNREACHABLE = "database-unreachable";

    /** There is more ordinary database work than the pool can carry. */
    public static final String POOL_TOO_SMALL = "pool-too-small";

    /** Holds are long because the JVM is short of CPU, collecting garbage or warming up. */
    public static final String JVM_STARVED = "jvm-starved";

    /** Connections in use or idle no longer reach the server, though new ones do. */
    public static final String DEAD_CONNECTIONS = "dead-connections";

    /** Opening a connection is stuck, or slower than demand grows, though the server answers. */
    public static final String SLOW_CONNECT = "slow-connect";

    /** Holders wait for other threads, which wait for the pool. */
    public static final String CROSS_THREAD_DEADLOCK = "cross-thread-deadlock";

    /** One unit of work brings most of the waiters, with ordinary holds. */
    public static final String BORROW_FLOOD = "borrow-flood";

    /** The application has suspended the pool. */
    public static final String POOL_SUSPENDED = "pool-suspended";

    /** This JVM has Hikari pools that this report does not cover. */
    public static final String UNWATCHED_POOLS = "unwatched-pools";

    /** The risk is raised, and the evidence does not say why. */
    public static final String CAUSE_UNDECIDED = "cause-undecided";

    /** The pool has been filling steadily, and will soon be full. */
    public static final String EXHAUSTION_FORECAST = "exhaustion-forecast";

    /** Open-in-view is on. */
    public static final String OPEN_IN_VIEW = "open-in-view";

    /** All replicas' pools do not fit under a limit. */
    public static final String BUDGET_EXCEEDED = "budget-exceeded";

    /** They fit, but not with the extra replicas of a rollout. */
    public static final String BUDGET_EXCEEDED_DURING_ROLLOUT = "budget-exceeded-during-rollout";

    /** The limit or the number of replicas is not known. */
    public static final String BUDGET_UNKNOWN = "budget-unknown";

    /** More instances are connected than the budget is set for. */
    public static final String REPLICAS_ABOVE_CONFIGURED = "replicas-above-configured";

    /** PgBouncer multiplexes nothing. */
    public static final String POOLER_SESSION_MODE = "pooler-session-mode";

    /** One shard is regularly far above the others. */
    public static final String HOT_SHARD = "hot-shard";

    /** Pools that would absorb the tolerated spike do not fit. */
    public static final String SHARD_SPIKE_EXCEEDS_BUDGET = "shard-spike-exceeds-budget";

    /** There are fewer request threads than connections to the shards. */
    public static final String WORKERS_LIMIT_SHARDS = "workers-limit-shards";

    /** A setting that was asked for is not the one in force. */
    public static final String SETTING_IGNORED = "setting-ignored";

    /** The server cuts idle sessions before the pool pings or retires them. */
    public static final String CONNECTION_LIFETIME = "connection-lifetime";

    /** Most of the pool has not been used in a day. */
    public static final String POOL_OVERSIZED = "pool-oversized";

    /** Requests would wait longer for a connection than a gateway waits for them. */
    public static final String LONG_CONNECTION_TIMEOUT = "long-connection-timeout";

    /** There are more request threads than connections. */
    public static final String WORKERS_EXCEED_POOL = "workers-exceed-pool";

    /** The server would let an abandoned transaction keep its locks for ever. */
    public static final String NO_IDLE_TRANSACTION_TIMEOUT = "no-idle-transaction-timeout";

    /** Pool Guard could not examine something, or its report is stale. */
    public static final String GUARD_FAULT = "guard-fault";

    /** A request for Pool Guard's own endpoint borrows from a pool, so it will not be answered when that is empty. */
    public static final String ENDPOINT_NEEDS_POOL = "endpoint-needs-pool";

    /** The liveness or readiness probe includes the database's health check. */
    public static final String HEALTH_PROBE_NEEDS_POOL = "health-probe-needs-pool";

    /** A remote call is made with a connection in hand. */
    public static final String CALL_WHILE_HOLDING = "call-while-holding";

    private FindingIds() {}
}
