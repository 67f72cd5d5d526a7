/** Wraps connections, records holds and cuts immutable snapshots of them. */
@NullMarked
package io.github.poolguard.tracking;

import org.jspecify.annotations.NullMarked;
