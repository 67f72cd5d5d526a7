package com.example.gate;

import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Callable;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JettyClientHttpRequestFactory;
import org.springframework.http.client.ReactorClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

/** Each way to call the partner. None is built by Boot, and all reuse their sockets. */
enum Clients {
    JDK(() -> Built.JDK.send(HttpRequest.newBuilder(Partner.ADDRESS).build(), HttpResponse.BodyHandlers.discarding())),
    URL_CONNECTION(() -> Built.SIMPLE.get().uri(Partner.ADDRESS).retrieve().toBodilessEntity()),
    APACHE(() -> Built.APACHE.get().uri(Partner.ADDRESS).retrieve().toBodilessEntity()),
    JETTY(() -> Built.JETTY.get().uri(Partner.ADDRESS).retrieve().toBodilessEntity()),
    NETTY(() -> Built.NETTY.get().uri(Partner.ADDRESS).retrieve().toBodilessEntity()),
    WEB_CLIENT(() -> Built.REACTIVE
            .get()
            .uri(Partner.ADDRESS)
            .retrieve()
            .toBodilessEntity()
            .block()),
    SOCKET(() -> {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Partner.PORT)) {
            return socket.getPort();
        }
    });

    private static final class Built {
        static final HttpClient JDK =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        static final RestClient SIMPLE = RestClient.builder()
                .requestFactory(new SimpleClientHttpRequestFactory())
                .build();
        static final RestClient APACHE = RestClient.builder()
                .requestFactory(new HttpComponentsClientHttpRequestFactory(HttpClients.createDefault()))
                .build();
        static final RestClient JETTY = RestClient.builder()
                .requestFactory(new JettyClientHttpRequestFactory())
                .build();
        static final RestClient NETTY = RestClient.builder()
                .requestFactory(new ReactorClientHttpRequestFactory())
                .build();
        static final WebClient REACTIVE = WebClient.create();
    }

    private final Callable<?> call;

    Clients(Callable<?> call) {
        this.call = call;
    }

    void call() {
        try {
            call.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
