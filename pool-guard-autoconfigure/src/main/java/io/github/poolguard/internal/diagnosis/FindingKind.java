package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.FindingIds;
import io.github.poolguard.internal.sizing.Trouble;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Each kind of finding. Those that can be a cause also say which question they answer, what a larger pool does about it, and what would end it. */
public enum FindingKind {
    JVM_STARVED(FindingIds.JVM_STARVED, Question.JVM, "is of no use", Trouble.Remedy.KEEP_SIZE),
    POOL_SUSPENDED(FindingIds.POOL_SUSPENDED, Question.SUPPLY, "is of no use", Trouble.Remedy.KEEP_SIZE),
    SERVER_CONNECTIONS_EXHAUSTED(
            FindingIds.SERVER_CONNECTIONS_EXHAUSTED, Question.SUPPLY, "is of no use", Trouble.Remedy.KEEP_SIZE),
    DATABASE_UNREACHABLE(FindingIds.DATABASE_UNREACHABLE, Question.SUPPLY, "is of no use", Trouble.Remedy.KEEP_SIZE),
    DEAD_CONNECTIONS(FindingIds.DEAD_CONNECTIONS, Question.SUPPLY, "is of no use", Trouble.Remedy.KEEP_SIZE),
    SLOW_CONNECT(FindingIds.SLOW_CONNECT, Question.SUPPLY, "is of no use", Trouble.Remedy.KEEP_SIZE),
    CONNECTION_LEAK(FindingIds.CONNECTION_LEAK, Question.PROGRESS, "only delays it", Trouble.Remedy.KEEP_SIZE),
    NESTED_ACQUISITION(
            FindingIds.NESTED_ACQUISITION,
            Question.PROGRESS,
            "helps only if the number of threads is bounded",
            Trouble.Remedy.HOLD_ONLY_FOR_DATABASE_WORK),
    CROSS_THREAD_DEADLOCK(
            FindingIds.CROSS_THREAD_DEADLOCK,
            Question.PROGRESS,
            "helps only if the number of threads is bounded",
            Trouble.Remedy.KEEP_SIZE),
    LOCK_CONTENTION(FindingIds.LOCK_CONTENTION, Question.PROGRESS, "makes it worse", Trouble.Remedy.HOLD_AS_BEFORE),
    SLOW_DATABASE(FindingIds.SLOW_DATABASE, Question.HOLDS, "makes it worse", Trouble.Remedy.HOLD_AS_BEFORE),
    POOLER_QUEUEING(FindingIds.POOLER_QUEUEING, Question.HOLDS, "makes it worse", Trouble.Remedy.HOLD_AS_BEFORE),
    WORK_WHILE_HOLDING(
            FindingIds.WORK_WHILE_HOLDING, Question.HOLDS, "only hides it", Trouble.Remedy.HOLD_ONLY_FOR_DATABASE_WORK),
    OPEN_IN_VIEW_HOLD(
            FindingIds.OPEN_IN_VIEW_HOLD, Question.HOLDS, "only hides it", Trouble.Remedy.HOLD_ONLY_FOR_DATABASE_WORK),
    BORROW_FLOOD(
            FindingIds.BORROW_FLOOD,
            Question.DEMAND,
            "is filled as well, and passes the flood on to the server",
            Trouble.Remedy.KEEP_SIZE),
    POOL_TOO_SMALL(FindingIds.POOL_TOO_SMALL, Question.DEMAND, "helps", Trouble.Remedy.LARGER_POOL),
    CALL_WHILE_HOLDING(FindingIds.CALL_WHILE_HOLDING),
    UNWATCHED_POOLS(FindingIds.UNWATCHED_POOLS),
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
    ENDPOINT_NEEDS_POOL(FindingIds.ENDPOINT_NEEDS_POOL),
    HEALTH_PROBE_NEEDS_POOL(FindingIds.HEALTH_PROBE_NEEDS_POOL),
    GUARD_FAULT(FindingIds.GUARD_FAULT);

    final String id;
    private final @Nullable Question question;
    final @Nullable String largerPool;
    private final Trouble.Remedy remedy;

    FindingKind(String id) {
        this(id, null, null, Trouble.Remedy.KEEP_SIZE);
    }

    FindingKind(String id, @Nullable Question question, @Nullable String largerPool, Trouble.Remedy remedy) {
        this.question = question;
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

    /** The question that this cause answers. Only causes have one. */
    public Question question() {
        return Objects.requireNonNull(question);
    }

    /** What it means for the pool's size, when this is the cause. */
    public Trouble trouble() {
        return new Trouble(remedy, id);
    }
}
