/** Fails the test whose work leaks, nests or calls out while it holds a connection. */
@NullMarked
package io.github.poolguard.internal.gate;

import org.jspecify.annotations.NullMarked;
