package io.github.poolguard.internal.gate;

import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Hooks;

/** Reactor Netty sends on threads of its own. The caller's shows only when it subscribes. */
final class WatchingReactor {

    private static final AtomicBoolean INSTALLED = new AtomicBoolean();

    private WatchingReactor() {}

    static void install() {
        if (!INSTALLED.getAndSet(true)) {
            Hooks.onLastOperator(WatchingReactor.class.getName(), publisher -> {
                Habits.calling();
                return publisher;
            });
        }
    }
}
