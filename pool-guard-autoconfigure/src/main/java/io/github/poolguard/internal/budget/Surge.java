package io.github.poolguard.internal.budget;

/** The extra replicas of a rollout: a count, or a percentage that rounds up as in Kubernetes. */
public record Surge(double amount, boolean percent) {

    public long withSurge(long replicas) {
        return replicas + (long) Math.ceil(percent ? replicas * amount / 100 : amount);
    }

    /** The most replicas whose rollout needs no more than this many instances. */
    int replicasWithin(long instances) {
        long replicas = percent ? (long) (instances * 100 / (100 + amount)) + 1 : instances - (long) amount;
        while (replicas > 0 && withSurge(replicas) > instances) {
            replicas--;
        }
        return (int) Math.max(0, replicas);
    }
}
