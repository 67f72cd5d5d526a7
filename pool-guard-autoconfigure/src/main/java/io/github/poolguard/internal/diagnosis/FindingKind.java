package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.internal.sizing.Trouble;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each kind of finding. Those that can be a cause also say what a larger pool does about it, and what would end it. */
public enum FindingKind {
    SLOW_DATABASE(FindingIds.SLOW_DATABASE, "makes it worse", Trouble.Remedy.HOLD_AS_BEFORE),
    LOCK_CONTENTION(FindingIds.LOCK_CONTENTION, "makes it worse", Trouble.Remedy.HOLD_AS_BEFORE),
    POOLER_QUEUEING(FindingIds.POOLER_QUEUEING, "makes it worse", Trouble.Remedy.HOLD_AS_BEFORE),
    WORK_WHILE_HOLDING(FindingIds.WORK_WHILE_HOLDING, "only hides it", Trouble.Remedy.HOLD_ONLY_FOR_DATABASE_WORK),
    OPEN_IN_VIEW_HOLD(FindingIds.OPEN_IN_VIEW_HOLD, "only hides it", Trouble.Remedy.HOLD_ONLY_FOR_DATABASE_WORK),
    NESTED_ACQUISITION(
            FindingIds.NESTED_ACQUISITION,
            "helps only if the number of threads is bounded",
            Trouble.Remedy.HOLD_ONLY_FOR_DATABASE_WORK),
    CONNECTION_LEAK(FindingIds.CONNECTION_LEAK, "only delays it", Trouble.Remedy.KEEP_SIZE),
    SERVER_CONNECTIONS_EXHAUSTED(FindingIds.SERVER_CONNECTIONS_EXHAUSTED, "is of no use", Trouble.Remedy.KEEP_SIZE),
    DATABASE_UNREACHABLE(FindingIds.DATABASE_UNREACHABLE, "is of no use", Trouble.Remedy.KEEP_SIZE),
    POOL_TOO_SMALL(FindingIds.POOL_TOO_SMALL, "helps", Trouble.Remedy.LARGER_POOL),
    CAUSE_UNDECIDED(FindingIds.CAUSE_UNDECIDED),
    EXHAUSTION_FORECAST(FindingIds.EXHAUSTION_FORECAST),
    OPEN_IN_VIEW(FindingIds.OPEN_IN_VIEW),
    BUDGET_EXCEEDED(FindingIds.BUDGET_EXCEEDED),
    BUDGET_EXCEEDED_DURING_ROLLOUT(FindingIds.BUDGET_EXCEEDED_DURING_ROLLOUT),
    BUDGET_UNKNOWN(FindingIds.BUDGET_UNKNOWN),
    REPLICAS_ABOVE_CONFIGURED(FindingIds.REPLICAS_ABOVE_CONFIGURED),
    POOLER_SESSION_MODE(FindingIds.POOLER_SESSION_MODE),
    HOT_SHARD(FindingIds.HOT_SHARD),
    SHARD_SPIKE_EXCEEDS_BUDGET(FindingIds.SHARD_SPIKE_EXCEEDS_BUDGET),
    WORKERS_LIMIT_SHARDS(FindingIds.WORKERS_LIMIT_SHARDS),
    SETTING_IGNORED(FindingIds.SETTING_IGNORED),
    CONNECTION_LIFETIME(FindingIds.CONNECTION_LIFETIME),
    POOL_OVERSIZED(FindingIds.POOL_OVERSIZED),
    LONG_CONNECTION_TIMEOUT(FindingIds.LONG_CONNECTION_TIMEOUT),
    WORKERS_EXCEED_POOL(FindingIds.WORKERS_EXCEED_POOL),
    NO_IDLE_TRANSACTION_TIMEOUT(FindingIds.NO_IDLE_TRANSACTION_TIMEOUT),
    GUARD_FAULT(FindingIds.GUARD_FAULT);

    final String id;
    final @Nullable String largerPool;
    private final Trouble.Remedy remedy;

    FindingKind(String id) {
        this(id, null, Trouble.Remedy.KEEP_SIZE);
    }

    FindingKind(String id, @Nullable String largerPool, Trouble.Remedy remedy) {
        this.id = id;
        this.largerPool = largerPool;
        this.remedy = remedy;
    }

    public static FindingKind of(Finding finding) {
        return Arrays.stream(values())
                .filter(kind -> kind.is(finding))
                .findFirst()
                .orElseThrow();
    }

    public boolean is(Finding finding) {
        return id.equals(finding.id());
    }

    /** What it means for the pool's size, when this is the cause. */
    public Trouble trouble() {
        return new Trouble(remedy, id);
    }
}
