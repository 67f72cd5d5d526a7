/** Delegates JDBC calls, and tells a {@link io.github.poolguard.internal.jdbc.CallRecorder} of them. */
@NullMarked
package io.github.poolguard.internal.jdbc;

import org.jspecify.annotations.NullMarked;
