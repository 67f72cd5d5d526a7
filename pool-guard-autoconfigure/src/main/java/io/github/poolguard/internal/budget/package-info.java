/** Weighs each server's limits against the fleet. No threads, clock or I/O. */
@NullMarked
package io.github.poolguard.internal.budget;

import org.jspecify.annotations.NullMarked;
