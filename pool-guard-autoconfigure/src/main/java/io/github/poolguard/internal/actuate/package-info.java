/** The endpoint, its page, the meters and the log lines, all made from the public API. */
@NullMarked
package io.github.poolguard.internal.actuate;

import org.jspecify.annotations.NullMarked;
