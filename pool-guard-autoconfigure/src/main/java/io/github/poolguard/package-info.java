/**
 * Pool Guard's public API: {@link io.github.poolguard.PoolGuard}, the records of its report, and its event.
 *
 * <p><b>Stable</b> are the types, methods, accessors and constants of this package, along with the documented properties, JSON
 * fields and meters. The records are for reading: they may gain components, and enums may gain constants, so do not rely on
 * their constructors or deconstruct them in patterns. Sentences and the keys of a finding's evidence are for people, and may be
 * reworded.
 *
 * <p>Everything under {@code io.github.poolguard.internal} may change in any version, even where it is {@code public}.
 */
@NullMarked
package io.github.poolguard;

import org.jspecify.annotations.NullMarked;
