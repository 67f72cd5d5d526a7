/** Finds the application's pools and puts a proxy before each. */
@NullMarked
package io.github.poolguard.internal.spring;

import org.jspecify.annotations.NullMarked;
