/** Clocks, threads and text, which any other package may use. */
@NullMarked
package io.github.poolguard.internal.support;

import org.jspecify.annotations.NullMarked;
