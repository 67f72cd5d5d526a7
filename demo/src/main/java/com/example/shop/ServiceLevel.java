package com.example.shop;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Says how the ordinary customers have lately been served, which is what protection is for. */
@RestController
class ServiceLevel {
    private static final int LATEST = 200;

    private final Deque<Boolean> servedInASecond = new ArrayDeque<>();

    synchronized void record(long latencyNanos, boolean succeeded) {
        servedInASecond.addLast(
                succeeded && latencyNanos <= Duration.ofSeconds(1).toNanos());
        if (servedInASecond.size() > LATEST) {
            servedInASecond.removeFirst();
        }
    }

    synchronized long served() {
        return servedInASecond.stream().filter(Boolean::booleanValue).count();
    }

    @GetMapping("/demo/served")
    synchronized String summary() {
        return served() + " of the last " + servedInASecond.size()
                + " ordinary requests were served within a second.\n";
    }
}
