/** Beans, properties and conditions. Reads Spring's settings into plain values. */
@NullMarked
package io.github.poolguard.autoconfigure;

import org.jspecify.annotations.NullMarked;
