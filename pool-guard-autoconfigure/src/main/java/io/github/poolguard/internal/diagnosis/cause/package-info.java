/** The rules that explain a raised risk, one class for each. No threads, clock or I/O. */
@NullMarked
package io.github.poolguard.internal.diagnosis.cause;

import org.jspecify.annotations.NullMarked;
