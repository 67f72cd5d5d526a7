package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.DatabaseKind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the probe's sockets, so that another thread can close them. Nothing else ends a read that a driver is blocked in,
 * whatever has become of its timeouts. Drivers create it by name.
 */
public final class ProbeSockets extends SocketFactory {

    private static final ThreadLocal<@Nullable Group> GROUP = new ThreadLocal<>();

    /** The sockets of one attempt. Thread-safe. */
    public static final class Group {

        private final List<Socket> sockets = new ArrayList<>();
        private boolean closed;

        /** Takes in the sockets that this thread opens during the call. */
        public <T> T collect(Callable<T> call) throws Exception {
            GROUP.set(this);
            try {
                return call.call();
            } finally {
                GROUP.remove();
            }
        }

        private synchronized void add(Socket socket) throws SocketException {
            if (closed) {
                throw new SocketException("The probe has given up");
            }
            sockets.add(socket);
        }

        /** Also refuses later ones, as a driver may try again. */
        public synchronized void close() {
            closed = true;
            for (Socket socket : sockets) {
                try {
                    socket.close();
                } catch (IOException alreadyBroken) {
                    // Which ends its reads just as well.
                }
            }
        }
    }

    /** Has a driver use this factory, if it takes one of this kind, has none of the user's, and can load it. */
    static void offer(String url, Properties properties) {

        boolean taken = (url + properties.keySet()).toLowerCase(Locale.ROOT).contains("socketfactory");
        if (!taken
                && DatabaseKind.of(url)
                        .driverThatTakesASocketFactory(url)
                        .filter(ProbeSockets::isBesideUs)
                        .isPresent()) {
            properties.setProperty("socketFactory", ProbeSockets.class.getName());
        }
    }

    private static boolean isBesideUs(String type) {
        ClassLoader ours = ProbeSockets.class.getClassLoader();
        try {
            return Objects.equals(Class.forName(type, false, ours).getClassLoader(), ours);
        } catch (ClassNotFoundException elsewhere) {
            return false;
        }
    }

    @Override
    public Socket createSocket() throws IOException {
        Socket socket = new Socket();
        Group group = GROUP.get();
        if (group != null) {
            group.add(socket);
        }
        return socket;
    }

    // The drivers use none of these.

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return getDefault().createSocket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return getDefault().createSocket(host, port, localHost, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return getDefault().createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return getDefault().createSocket(host, port, localHost, localPort);
    }
}
