package com.example.shop;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@Service
class AuditTrail {

    private final Products products;

    AuditTrail(Products products) {
        this.products = products;
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void record() {
        products.search(0.05);
    }
}
