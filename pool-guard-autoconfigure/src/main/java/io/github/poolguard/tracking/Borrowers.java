package io.github.poolguard.tracking;

import org.jspecify.annotations.Nullable;

/** Tells who is borrowing. Asked on every borrow, so it must be quick. */
@FunctionalInterface
public interface Borrowers {

    /** Returns the calling thread's request, or null for a task, whose end is read from its thread instead. */
    @Nullable
    Owner current();
}
