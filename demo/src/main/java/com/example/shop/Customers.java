package com.example.shop;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Sends the shop requests at fixed rates, whether or not earlier ones have been answered. */
@Component
class Customers implements AutoCloseable {

    /** What became of one request, timed from when it was due. */
    interface Outcome {
        void record(long latencyNanos, boolean succeeded);
    }

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Semaphore inFlight = new Semaphore(300);
    private final Environment environment;

    Customers(Environment environment) {
        this.environment = environment;
    }

    String baseUrl() {
        return "http://127.0.0.1:" + environment.getProperty("local.server.port");
    }

    /** Starts a stream of requests, which runs until it is cancelled. */
    Future<?> send(String path, double perSecond, Outcome outcome) {
        // No timeout: a request given up on keeps its thread, and a suspended pool would leave none to heal it with.
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(baseUrl() + path)).build();
        long gap = (long) (1e9 / perSecond);
        AtomicLong due = new AtomicLong(System.nanoTime());
        return timer.scheduleAtFixedRate(
                () -> sendOne(request, due.getAndAdd(gap), outcome), 0, gap, TimeUnit.NANOSECONDS);
    }

    Future<?> send(String path, double perSecond) {
        return send(path, perSecond, (latency, succeeded) -> {});
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome receives both results.
    private void sendOne(HttpRequest request, long due, Outcome outcome) {
        if (!inFlight.tryAcquire()) {
            outcome.record(System.nanoTime() - due, false);
            return;
        }
        http.sendAsync(request, HttpResponse.BodyHandlers.discarding()).whenComplete((response, failure) -> {
            inFlight.release();
            outcome.record(System.nanoTime() - due, failure == null && response.statusCode() == 200);
        });
    }

    @EventListener(ContextClosedEvent.class)
    @Override
    public void close() {
        timer.shutdownNow();
    }
}
