/** Pool Guard's public API: {@link io.github.poolguard.PoolGuard}, the records of its report, and its event. */
@NullMarked
package io.github.poolguard;

import org.jspecify.annotations.NullMarked;
