/** Reads stacks: the application's frames, and what a thread is doing. */
@NullMarked
package io.github.poolguard.internal.stack;

import org.jspecify.annotations.NullMarked;
