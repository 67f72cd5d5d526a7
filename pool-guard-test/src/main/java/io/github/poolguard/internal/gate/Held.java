package io.github.poolguard.internal.gate;

import io.github.poolguard.internal.stack.Frame;
import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.work.Work;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/** A borrow by a test's work. Its stack is read only if something depends on it. Thread-safe. */
final class Held {

    private static final Map<Hold, Held> ALL = new ConcurrentHashMap<>();

    private static final AtomicLong COUNT = new AtomicLong();

    final long number = COUNT.incrementAndGet();
    final Hold hold;
    final Gate gate;
    final TestRun test;
    final Task task;
    final Throwable stack;
    private final Supplier<Code.Reading> reading;
    private final Supplier<Boolean> handsOver;
    volatile boolean acquired;

    Held(Hold hold, Gate gate, TestRun test, Task task, Throwable stack) {
        this.hold = hold;
        this.gate = gate;
        this.test = test;
        this.task = task;
        this.stack = stack;
        this.reading = SingletonSupplier.of(() -> gate.code().read(stack.getStackTrace(), test));
        this.handsOver = SingletonSupplier.of(() -> gate.code().mayHandOver(reading.get()));
    }

    static Stream<Held> all() {
        return ALL.values().stream();
    }

    static Optional<Held> of(Hold hold) {
        return Optional.ofNullable(ALL.get(hold));
    }

    void begin() {
        ALL.put(hold, this);
    }

    void end() {
        ALL.remove(hold);
    }

    boolean isOpen() {
        return acquired && ALL.containsKey(hold);
    }

    Code.Reading reading() {
        return reading.get();
    }

    boolean isExempt() {
        return hold.keepsSessionState() || reading().isSetUp();
    }

    boolean mayBeHandedOver() {
        return handsOver.get();
    }

    boolean ownerHasEnded() {
        Work work = hold.work();
        // A request may go on asynchronously after it has left its thread.
        if (work != null && work.kind() == Work.Kind.REQUEST && !work.ended()) {
            return false;
        }
        if (task.bounded) {
            return task.ended();
        }
        List<Frame> frames = reading().whole().frames();
        return frames.isEmpty()
                || Arrays.stream(hold.thread().getStackTrace())
                        .noneMatch(frame -> frame.getClassName()
                                .startsWith(frames.getFirst().type()));
    }
}
