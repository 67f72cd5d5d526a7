package com.example.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** A loopback TCP relay in front of a test's own server, which can be slow, go silent or refuse. */
public final class Relay implements AutoCloseable {

    public enum Mode {
        OPEN,
        SLOW,
        SILENT,
        /** New connections are accepted and never answered, even once the mode has changed. */
        HANGING,
        REFUSING
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> dead = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger mostOpen = new AtomicInteger();
    private volatile UnaryOperator<String> rewrite = UnaryOperator.identity();
    private volatile int target;
    private volatile Mode mode = Mode.OPEN;

    public Relay(int target) throws IOException {
        this.target = target;
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                accepted.incrementAndGet();
                threads.submit(() -> serve(client));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int accepted() {
        return accepted.get();
    }

    public int mostOpenAtOnce() {
        return mostOpen.get();
    }

    /** Slowness and refusing apply to new connections; silence to all. */
    public void mode(Mode next) {
        mode = next;
    }

    /** Replaces text in what passes, with text of the same length. */
    public void replace(String text, String replacement) {
        rewrite = passing -> passing.replace(text, String.format("%-" + text.length() + "s", replacement));
    }

    public void redirect(int port) {
        target = port;
    }

    /** Drops whatever passes on the connections that are open now, and tells neither end, as a firewall does. */
    public void forgetAll() {
        dead.addAll(sockets);
    }

    public void cutAll() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Void serve(Socket client) throws Exception {
        try (client) {
            if (mode != Mode.REFUSING) {
                try (Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
                    if (mode == Mode.HANGING) {
                        dead.add(client);
                    }
                    sockets.add(client);
                    open.incrementAndGet();
                    threads.submit(() -> pump(server, client, new AtomicInteger()));
                    pump(client, server, mostOpen);
                } finally {
                    open.decrementAndGet();
                    sockets.remove(client);
                }
            }
        }
        return null;
    }

    private Void pump(Socket from, Socket to, AtomicInteger overlap) throws Exception {
        int messages = 0;
        boolean slow = mode == Mode.SLOW;
        try (to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[8192];
            for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
                // Counted well into the conversation, by when the end of an earlier connection has been noticed.
                if (++messages == 6) {
                    overlap.accumulateAndGet(open.get(), Math::max);
                }
                while (mode == Mode.SILENT) {
                    Thread.sleep(20);
                }
                if (dead.contains(from) || dead.contains(to)) {
                    continue;
                }
                if (slow) {
                    Thread.sleep(100);
                }
                to.getOutputStream()
                        .write(rewrite.apply(new String(buffer, 0, read, StandardCharsets.ISO_8859_1))
                                .getBytes(StandardCharsets.ISO_8859_1));
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cutAll();
        threads.shutdownNow();
    }
}
