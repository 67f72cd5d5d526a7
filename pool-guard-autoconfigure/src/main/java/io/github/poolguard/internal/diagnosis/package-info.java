/** A pool's risk, and the findings that stand whatever its load. No threads, clock or I/O. */
@NullMarked
package io.github.poolguard.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
