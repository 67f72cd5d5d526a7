package com.example.gate;

import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** With a job that offends all the time, and belongs to no test. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableAsync
@EnableScheduling
@Import(Shop.class)
@RestController
class ShopApplication {

    static final AtomicInteger JOBS = new AtomicInteger();

    @Autowired
    private Shop shop;

    @GetMapping("/{method}")
    void call(@PathVariable("method") String method) throws Exception {
        Shop.class.getMethod(method).invoke(shop);
    }

    @Scheduled(fixedDelay = 200)
    void job() {
        shop.refund();
        shop.pay(Clients.JDK);
        JOBS.incrementAndGet();
    }

    /** Start-up may do what a request may not. */
    @Bean
    static InitializingBean warmUp(Shop shop) {
        return shop::refund;
    }
}
