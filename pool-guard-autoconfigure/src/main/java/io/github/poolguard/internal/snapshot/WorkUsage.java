package io.github.poolguard.internal.snapshot;

/**
 * One unit of work's part of a period. It counts every hold, sampled or not.
 *
 * @param servesCallers whether it is a request and not a job
 * @param refused the borrows that protection refused
 */
public record WorkUsage(String name, Usage usage, boolean servesCallers, long refused) {}
