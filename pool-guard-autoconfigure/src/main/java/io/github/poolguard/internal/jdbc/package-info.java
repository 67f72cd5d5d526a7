/**
 * Delegates JDBC calls, and tells a {@link io.github.poolguard.internal.jdbc.CallRecorder} of them. The calls that nearly every
 * query makes are written out, since passing a lambda to a helper costs an allocation.
 */
@NullMarked
package io.github.poolguard.internal.jdbc;

import org.jspecify.annotations.NullMarked;
