/** Replica and shard arithmetic, on numbers alone. */
@NullMarked
package io.github.poolguard.budget;

import org.jspecify.annotations.NullMarked;
