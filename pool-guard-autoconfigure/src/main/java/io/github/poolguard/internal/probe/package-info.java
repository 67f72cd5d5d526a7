/** When and how servers are read. */
@NullMarked
package io.github.poolguard.internal.probe;

import org.jspecify.annotations.NullMarked;
