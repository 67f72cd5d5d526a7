package io.github.poolguard.internal.tracking;

import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Passes the stacks of a few remote calls to the sampler, which knows whether their threads held a connection. Thread-safe. */
public final class RemoteCalls {

    /** Every call of a quiet application, and a bound on the cost for a busy one. */
    private static final int PER_TICK = 3;

    record Call(Thread thread, long at, Throwable stack) {}

    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final AtomicInteger left = new AtomicInteger();
    private final LongSupplier clock;

    public RemoteCalls(LongSupplier clock) {
        this.clock = clock;
    }

    /** Called by a thread that is beginning a call. */
    public void note() {
        if (left.get() > 0 && left.decrementAndGet() >= 0) {
            calls.add(new Call(Thread.currentThread(), clock.getAsLong(), new BorrowStack(0)));
        }
    }

    /** Those since the last tick. */
    List<Call> take() {
        List<Call> taken =
                Stream.generate(calls::poll).takeWhile(Objects::nonNull).toList();
        left.set(PER_TICK);
        return taken;
    }
}
