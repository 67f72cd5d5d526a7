/** From snapshots and readings to findings, one small class for each. No threads, and no clock of its own. */
@NullMarked
package io.github.poolguard.diagnosis;

import org.jspecify.annotations.NullMarked;
