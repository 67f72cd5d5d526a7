package com.example.shop;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** A slow payment provider on loopback, and the client that calls it. */
@Component
class PaymentGateway implements AutoCloseable {

    private final ScheduledExecutorService delay = Executors.newSingleThreadScheduledExecutor();
    private final HttpServer provider =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final RestClient client =
            RestClient.create("http://localhost:" + provider.getAddress().getPort());

    @SuppressWarnings("FutureReturnValueIgnored") // A failure shows in the caller's request.
    PaymentGateway() throws IOException {
        provider.createContext(
                "/",
                exchange -> delay.schedule(
                        () -> {
                            exchange.sendResponseHeaders(204, -1);
                            exchange.close();
                            return exchange;
                        },
                        600,
                        TimeUnit.MILLISECONDS));
        provider.start();
    }

    void call() {
        client.get().retrieve().toBodilessEntity();
    }

    @Override
    public void close() {
        provider.stop(0);
        delay.shutdownNow();
    }
}
