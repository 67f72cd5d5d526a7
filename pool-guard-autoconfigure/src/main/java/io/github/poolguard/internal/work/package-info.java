/** Says which unit of work a thread is doing, and whether it has ended. */
@NullMarked
package io.github.poolguard.internal.work;

import org.jspecify.annotations.NullMarked;
