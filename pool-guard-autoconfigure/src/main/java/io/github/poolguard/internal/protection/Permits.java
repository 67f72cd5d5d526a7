package io.github.poolguard.internal.protection;

import io.github.poolguard.internal.tracking.Admission;
import io.github.poolguard.internal.tracking.Hold;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The holds that have been admitted, one to a slot. While there is room, a borrower takes a slot with one compare-and-set.
 * Everything else is done under the gate's lock, between {@link #close} and {@link #open}.
 *
 * <p>A borrower writes its slot and then reads {@code openSlots}; the gate writes that and then reads the slots. So one of
 * the two always sees the other, and no admission or return is missed.
 */
final class Permits {
    private static final AtomicReferenceFieldUpdater<Slot, @Nullable Hold> HOLD =
            AtomicReferenceFieldUpdater.newUpdater(Slot.class, Hold.class, "hold");

    /** The first so many slots may be taken without the lock. Each opening is a new object, by which a change is noticed. */
    private record OpenSlots(
            List<Slot> slots, int forAnybody, @Nullable String busiest, int forBusiest) {}

    private static final OpenSlots CLOSED = new OpenSlots(List.of(), 0, null, 0);

    final class Slot implements Admission.Permit {
        volatile @Nullable Hold hold;

        private Permits permits() {
            return Permits.this;
        }

        @Override
        public void release(Hold ended) {
            hold = null;
            if (isClosed()) {
                onReturn.accept(ended);
            }
        }
    }

    private final Function<Hold, String> names;
    private final Consumer<Hold> onReturn;

    /** Grows with use, and never shrinks, so that a resize moves no hold. */
    private List<Slot> slots = List.of();

    private volatile OpenSlots openSlots = CLOSED;

    /** While the slots are closed, {@code onReturn} hears of each hold that ends. */
    Permits(Function<Hold, String> names, Consumer<Hold> onReturn) {
        this.names = names;
        this.onReturn = onReturn;
    }

    /** If this returns false, the caller must take the lock and decide: a slot may have been seen taken that is free again. */
    @SuppressWarnings("ReferenceEquality")
    boolean tryTake(Hold hold) {
        OpenSlots open = openSlots;
        int count = open.forBusiest > open.forAnybody && names.apply(hold).equals(open.busiest)
                ? open.forBusiest
                : open.forAnybody;
        // Each thread starts at another slot, so that they seldom meet.
        int i = count == 0 ? 0 : ((int) hold.thread().threadId() & Integer.MAX_VALUE) % count;
        for (int left = count; left > 0; left--, i = i + 1 == count ? 0 : i + 1) {
            Slot slot = open.slots.get(i);
            if (slot.hold == null && HOLD.compareAndSet(slot, null, hold)) {
                if (openSlots != open) {
                    slot.hold = null;
                    return false;
                }
                hold.permit(slot);
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isClosed() {
        return openSlots == CLOSED;
    }

    boolean includes(Admission.@Nullable Permit permit) {
        return permit instanceof Slot slot && equals(slot.permits());
    }

    /** Stops borrowers from taking slots by themselves, and returns the holders. */
    List<Hold> close() {
        openSlots = CLOSED;
        List<Hold> held = new ArrayList<>();
        for (Slot slot : slots) {
            Hold hold = slot.hold;
            if (hold != null) {
                held.add(hold);
            }
        }
        return held;
    }

    Slot take(Hold hold) {
        for (int i = 0; ; i++) {
            Slot slot = slot(i);
            if (slot.hold == null && HOLD.compareAndSet(slot, null, hold)) {
                return slot;
            }
        }
    }

    void open(AdmissionPolicy.Room room) {
        if (room.forBusiest() > 0) {
            int forAnybody = slotsWithFree(room.forAnybody());
            int forBusiest = slotsWithFree(room.forBusiest());
            openSlots = new OpenSlots(slots, forAnybody, room.busiest(), forBusiest);
        }
    }

    /** How many of the first slots have so many free ones among them. A very large pool gets no more than it has used. */
    private int slotsWithFree(int free) {
        int count = 0;
        for (int left = free; left > 0 && count < slots.size(); count++) {
            left -= slots.get(count).hold == null ? 1 : 0;
        }
        return count;
    }

    private Slot slot(int i) {
        if (i == slots.size()) {
            slots = Stream.concat(slots.stream(), Stream.generate(Slot::new).limit(Math.max(16, i)))
                    .toList();
        }
        return slots.get(i);
    }
}
