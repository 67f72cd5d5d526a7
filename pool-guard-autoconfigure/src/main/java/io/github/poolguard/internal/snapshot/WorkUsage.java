package io.github.poolguard.internal.snapshot;

/** One unit of work's part of a period. It counts every hold, sampled or not. */
public record WorkUsage(String name, Usage usage) {}
