package io.github.poolguard.internal.tracking;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands new holds to the sampler: a lock-free list threaded through the holds themselves, which costs a borrower one
 * compare-and-set and an idle pool no memory. Holds that find it full are counted, and a sample of them is timed.
 */
final class Arrivals implements HoldListener {

    /** For one tick: 80,000 borrows a second, which few pools reach, in under a megabyte. */
    static final int CAPACITY = 8192;

    static final short ONLY_COUNTED = -1;

    private static final short TIMED = 0;

    /** Reading the clock is most of a borrow's cost, and at such a rate this sample has thousands of holds a second. */
    private static final int ONE_TIMED_IN = 16;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** Threads that share a slot only displace each other more often. */
    private static final int SLOTS = 256;

    /** A cache line, so that two cores do not write the same one. */
    private static final int SPACING = 16;

    final LongAdder overflowBorrows = new LongAdder();
    final LongAdder overflowNanos = new LongAdder();

    private final AtomicReference<@Nullable Hold> newest = new AtomicReference<>();

    /** The latest hold of each thread that found the list full. Made when that first happens. */
    private final AtomicReference<@Nullable AtomicReferenceArray<@Nullable Hold>> latestOverflow =
            new AtomicReference<>();

    /** Those that were still open when the next took their slot. */
    private final Queue<Hold> displaced = new LinkedBlockingQueue<>(CAPACITY);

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
                hold.position = isInSample(hold) ? TIMED : ONLY_COUNTED;
                keepInSight(hold);
                return;
            }
            hold.next = head;
            hold.position = (short) position;
        } while (!newest.compareAndSet(head, hold));
    }

    /** By a hash of the arrival time, so that traffic with a rhythm is sampled fairly too. */
    private static boolean isInSample(Hold hold) {
        return ((hold.arrivedAt * GOLDEN_RATIO) >>> 32) % ONE_TIMED_IN == 0;
    }

    /** A hold that is only summed must still be followed if it lasts, or a leak would go unseen. */
    private void keepInSight(Hold hold) {
        AtomicReferenceArray<@Nullable Hold> slots = latestOverflow.get();
        if (slots == null) {
            slots = Objects.requireNonNull(latestOverflow.updateAndGet(
                    made -> made != null ? made : new AtomicReferenceArray<>(SLOTS * SPACING)));
        }
        Hold before = slots.getAndSet(((int) hold.thread.threadId() & (SLOTS - 1)) * SPACING, hold);
        if (before != null && before.endedAt() == 0) {
            displaced.offer(before);
        }
    }

    /** Takes the holds that found the list full and are still open. They are no longer summed. */
    List<Hold> drainOverflow() {
        AtomicReferenceArray<@Nullable Hold> slots = latestOverflow.get();
        if (slots == null) {
            return List.of();
        }
        List<Hold> open = Stream.concat(
                        Stream.generate(displaced::poll).limit(displaced.size()),
                        IntStream.range(0, SLOTS).mapToObj(slot -> slots.getAndSet(slot * SPACING, null)))
                .filter(hold -> hold != null && hold.endedAt() == 0)
                .sorted(Comparator.comparingLong(hold -> hold.arrivedAt))
                .toList();
        open.forEach(hold -> hold.position = 1);
        return open;
    }

    /** The open holds that no sampler has taken, newest first. Only sound while none is running. */
    List<Hold> peek() {
        return Stream.iterate(newest.get(), Objects::nonNull, hold -> hold.next)
                .limit(2 * CAPACITY)
                .filter(hold -> hold.acquiredAt() != 0 && hold.endedAt() == 0)
                .toList();
    }

    @Override
    public void ended(Hold hold) {
        if (hold.position <= TIMED && hold.acquiredAt() != 0) {
            overflowBorrows.increment();
            if (hold.position == TIMED) {
                overflowNanos.add(ONE_TIMED_IN * (hold.endedAt() - hold.acquiredAt()));
            }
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
