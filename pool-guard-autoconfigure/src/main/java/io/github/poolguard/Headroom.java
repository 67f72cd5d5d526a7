package io.github.poolguard;

/**
 * What a pool can take before it misses its target. A factor below 1 means that it misses it already.
 *
 * @param loadFactor how many times the present borrows
 * @param borrowsPerSecond that load
 * @param holdFactor how many times as long each hold may be
 * @param meanHoldMillis that mean hold
 */
public record Headroom(double loadFactor, double borrowsPerSecond, double holdFactor, double meanHoldMillis) {}
