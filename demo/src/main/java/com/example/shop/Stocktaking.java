package com.example.shop;

import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** A scheduled job, so that the report has more than routes to show. */
@Component
class Stocktaking {

    private final Products products;

    Stocktaking(Products products) {
        this.products = products;
    }

    @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
    void count() {
        products.count();
    }
}
