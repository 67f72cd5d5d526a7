/** Little's Law, replay and trend, on numbers alone. */
@NullMarked
package io.github.poolguard.sizing;

import org.jspecify.annotations.NullMarked;
