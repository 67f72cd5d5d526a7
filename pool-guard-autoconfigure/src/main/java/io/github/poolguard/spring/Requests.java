package io.github.poolguard.spring;

import io.github.poolguard.tracking.Borrowers;
import io.github.poolguard.tracking.Owner;
import org.jspecify.annotations.Nullable;

/** Knows which request each thread is serving. Thread-safe. */
public final class Requests implements Borrowers {

    // One for each application context, so that two applications in one JVM keep their requests apart.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Request> current = new ThreadLocal<>();

    @Override
    public @Nullable Request current() {
        return current.get();
    }

    void serve(@Nullable Request request) {
        current.set(request);
    }

    /** One request, through all its dispatches. */
    public static final class Request implements Owner {

        volatile boolean ended;
        volatile boolean suspended;

        @Override
        public boolean ended() {
            return ended;
        }

        @Override
        public boolean suspended() {
            return suspended;
        }
    }
}
