package com.example.shop;

import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** A scheduled job, so that the report has more than routes to show. */
@Component
class Stocktaking {

    private final Products products;
    private final DemoProperties demo;

    Stocktaking(Products products, DemoProperties demo) {
        this.demo = demo;
        this.products = products;
    }

    @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
    void count() {
        // With no ordinary traffic, the shop is to borrow nothing by itself.
        if (demo.rate() > 0) {
            products.count();
        }
    }
}
