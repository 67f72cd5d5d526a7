/** Admits, queues or refuses borrows, so that one unit of work cannot take a whole pool. */
@NullMarked
package io.github.poolguard.internal.protection;

import org.jspecify.annotations.NullMarked;
