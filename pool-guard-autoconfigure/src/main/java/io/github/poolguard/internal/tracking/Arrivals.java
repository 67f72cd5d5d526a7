package io.github.poolguard.internal.tracking;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Hands new holds to the sampler: a lock-free list threaded through the holds themselves, which costs a borrower one
 * compare-and-set and an idle pool no memory. Holds that find it full are only summed.
 */
final class Arrivals implements HoldListener {

    /** For one tick: 80,000 borrows a second, which few pools reach, in under a megabyte. */
    static final int CAPACITY = 8192;

    final LongAdder overflowBorrows = new LongAdder();
    final LongAdder overflowNanos = new LongAdder();

    private final AtomicReference<@Nullable Hold> newest = new AtomicReference<>();

    @Override
    public void asked(Hold hold) {
        // Holds with a stack stand for many others, and have a cap of their own.
        int capacity = hold.stack == null ? CAPACITY : 2 * CAPACITY;
        Hold head;
        do {
            head = newest.get();
            int position = head == null ? 1 : head.position + 1;
            if (position > capacity) {
                hold.next = null;
                hold.position = 0;
                return;
            }
            hold.next = head;
            hold.position = (short) position;
        } while (!newest.compareAndSet(head, hold));
    }

    @Override
    public void ended(Hold hold) {
        if (hold.position == 0 && hold.acquiredAt() != 0) {
            overflowBorrows.increment();
            overflowNanos.add(hold.endedAt() - hold.acquiredAt());
        }
    }

    /** Takes all holds and returns the oldest, with {@code next} leading to the newer ones. */
    @Nullable
    Hold drain() {
        Hold oldest = null;
        Hold hold = newest.getAndSet(null);
        while (hold != null) {
            Hold older = hold.next;
            hold.next = oldest;
            oldest = hold;
            hold = older;
        }
        return oldest;
    }
}
