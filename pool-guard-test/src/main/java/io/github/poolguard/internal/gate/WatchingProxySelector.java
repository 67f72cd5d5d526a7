package io.github.poolguard.internal.gate;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The JDK asks the default selector, on the caller's thread, for each HTTP request and each new socket. This one tells of them. */
final class WatchingProxySelector extends ProxySelector {

    private static final AtomicBoolean INSTALLED = new AtomicBoolean();

    private final @Nullable ProxySelector usual;

    private WatchingProxySelector(@Nullable ProxySelector usual) {
        this.usual = usual;
    }

    /** Once only: a selector that is set later may delegate to this one, and be put back by whoever set it. */
    static void install() {
        if (!INSTALLED.getAndSet(true)) {
            setDefault(new WatchingProxySelector(getDefault()));
        }
    }

    @Override
    public List<Proxy> select(URI uri) {
        if (uri != null && TestRun.anyIsRunning()) {
            Optional.ofNullable(Task.currentTest()).ifPresent(test -> SentRequests.note(test, uri));
            Habits.calling();
        }
        return usual == null ? List.of(Proxy.NO_PROXY) : usual.select(uri);
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {
        if (usual != null) {
            usual.connectFailed(uri, address, failure);
        }
    }
}
