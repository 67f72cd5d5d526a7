/** Records holds, follows them while they last, and cuts snapshots. */
@NullMarked
package io.github.poolguard.internal.tracking;

import org.jspecify.annotations.NullMarked;
