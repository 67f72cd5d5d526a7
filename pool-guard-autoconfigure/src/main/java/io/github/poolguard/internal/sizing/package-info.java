/** The only source of a pool size. No threads, clock or I/O. */
@NullMarked
package io.github.poolguard.internal.sizing;

import org.jspecify.annotations.NullMarked;
