package com.example.shop;

import org.springframework.web.bind.annotation.GetMapping;
import java.time.Duration;
import java.util.ArrayDeque;
import org.springframework.web.bind.annotation.RestController;
import java.util.Deque;

/** Says how the ordinary customers have lately been served, which is what protection is for. */
@RestController
class ServiceLevel {
    private static final int LATEST = 200;

    private final Deque<Boolean> servedInASecond = new ArrayDeque<>();

    synchronized void record(long latencyNanos, boolean succeeded) {
        servedInASecond.addLast(succeeded && latencyNanos <= Duration.ofSeconds(1).toNanos());
        if (servedInASecond.size() > LATEST) {
            servedInASecond.removeFirst();
        }
    }

    synchronized long served() {
        return servedInASecond.stream().filter(Boolean::booleanValue).count();
    }

    @GetMapping("/demo/served")
    synchronized String summary() {
        return served() + " of the last " + servedInASecond.size() + " ordinary requests were served within a second.\n";
    }
}
