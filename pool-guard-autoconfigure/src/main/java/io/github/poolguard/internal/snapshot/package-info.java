/** What tracking knows of a pool, as immutable values. */
@NullMarked
package io.github.poolguard.internal.snapshot;

import org.jspecify.annotations.NullMarked;
