package com.example.shop;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** A job that starts a task for every product at once. */
@Component
class Repricing {

    /** Enough that it brings most of the waiters for longer than the second between two reports. */
    private static final int PRODUCTS = 600;

    private final Warehouse warehouse;

    Repricing(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    void repriceAll() {
        CompletableFuture<?>[] tasks =
                Stream.generate(warehouse::reprice).limit(PRODUCTS).toArray(CompletableFuture<?>[]::new);
        // A task whose borrow timed out gets its turn in the next run.
        CompletableFuture.allOf(tasks).exceptionally(failure -> null).join();
    }
}
