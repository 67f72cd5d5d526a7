package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Borrow;

/**
 * The deepest nesting seen lately.
 *
 * @param depth how many connections one request or task had at once
 * @param work the unit of work that had them
 */
public record Nesting(int depth, String work, Borrow outer, Borrow inner) {}
