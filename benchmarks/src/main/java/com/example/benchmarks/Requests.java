package com.example.benchmarks;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** A stream of requests to loopback, sent at random times whether or not earlier ones are answered, and timed from when each was due. */
final class Requests {
    private final IntFunction<String> paths;
    private final double perSecond;
    private final int atOnce;
    private final Queue<Double> servedMillis = new ConcurrentLinkedQueue<>();
    private final AtomicInteger sent = new AtomicInteger();

    /** {@code paths} is given a random number. They come {@code atOnce} together, {@code perSecond} times a second. */
    Requests(IntFunction<String> paths, double perSecond, int atOnce) {
        this.paths = paths;
        this.perSecond = perSecond;
        this.atOnce = atOnce;
    }

    Requests(String path, double perSecond) {
        this(_ -> path, perSecond, 1);
    }

    /** Returns when the last has been sent. The same seed gives the same arrivals. */
    @SuppressWarnings("FutureReturnValueIgnored") // One that fails is one that was not served.
    void send(HttpClient http, int port, double seconds, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long start = System.nanoTime();
        for (double at = 0; at < seconds; at += (isSteady() ? random.nextExponential() : 1) / perSecond) {
            long due = start + (long) (at * 1e9);
            NullDriver.pause(due - System.nanoTime());
            for (int i = 0; i < atOnce; i++) {
                sent.incrementAndGet();
                URI uri = URI.create("http://127.0.0.1:" + port + paths.apply(random.nextInt(1 << 20)));
                http.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding())
                        .thenAccept(response -> {
                            if (response.statusCode() == 200) {
                                servedMillis.add((double) (System.nanoTime() - due) / 1e6);
                            }
                        });
            }
        }
    }

    /** Bursts and rare requests come at fixed times, and the first at once. */
    boolean isSteady() {
        return atOnce == 1 && perSecond >= 1;
    }

    Requests again() {
        return new Requests(paths, perSecond, atOnce);
    }

    int sent() {
        return sent.get();
    }

    List<Double> servedMillis() {
        return List.copyOf(servedMillis);
    }

    long servedInASecond() {
        return servedMillis.stream().filter(millis -> millis <= 1000).count();
    }
}
