package io.github.poolguard.tracking;

/**
 * The deepest nesting seen lately.
 *
 * @param depth how many connections one request or task had at once
 */
public record Nesting(int depth, Site outer, Site inner) {}
