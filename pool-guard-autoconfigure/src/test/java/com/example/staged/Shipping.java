package com.example.staged;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Spring puts a JDK proxy in front of it where proxy-target-class is off. */
public interface Shipping {
    void book() throws InterruptedException;

    @Service
    class Carrier implements Shipping {
        @Override
        @Transactional
        public void book() throws InterruptedException {
            Thread.sleep(500);
        }
    }
}
