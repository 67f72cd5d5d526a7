package com.example.shop;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Short queries that run on other threads, and so on connections of their own. */
@Service
class Warehouse {

    private final Products products;

    Warehouse(Products products) {
        this.products = products;
    }

    @Async
    CompletableFuture<Long> stock() {
        return CompletableFuture.completedFuture(products.search(0.05));
    }

    @Async
    CompletableFuture<Long> reprice() {
        return CompletableFuture.completedFuture(products.search(0.05));
    }
}
