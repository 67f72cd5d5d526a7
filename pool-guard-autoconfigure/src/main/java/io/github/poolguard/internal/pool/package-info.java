/** Knows Hikari: which pools exist, their gauges and their settings. */
@NullMarked
package io.github.poolguard.internal.pool;

import org.jspecify.annotations.NullMarked;
