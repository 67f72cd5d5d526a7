package io.github.poolguard.internal.protection;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Counts the request threads that wait for any of an application's pools. Thread-safe. */
public final class RequestThreads {
    /** Tomcat's and Jetty's default. */
    private static final int USUAL = 200;

    private final AtomicInteger waiting = new AtomicInteger();
    private final int half;

    /** Takes the number that there can be, if it is known. */
    public RequestThreads(@Nullable Integer workers) {
        this.half = Objects.requireNonNullElse(workers, USUAL) / 2;
    }

    void waiting(int more) {
        waiting.addAndGet(more);
    }

    /** With the other half free, routes that are well and the liveness probe are still answered. */
    boolean areScarce() {
        return waiting.get() > half;
    }
}
