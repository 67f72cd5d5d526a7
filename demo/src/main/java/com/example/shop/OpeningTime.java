package com.example.shop;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;

/** Starts the ordinary traffic and says where to look. */
@Component
class OpeningTime implements ApplicationListener<ApplicationReadyEvent> {

    private final Customers customers;
    private final DemoProperties demo;
    private final ServiceLevel service;

    OpeningTime(Customers customers, DemoProperties demo, ServiceLevel service) {
        this.service = service;
        this.customers = customers;
        this.demo = demo;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the application stops.
    public void onApplicationEvent(ApplicationReadyEvent event) {
        if (demo.rate() > 0) {
            customers.send("/shop/browse", demo.rate(), service::record);
        }
        String url = customers.baseUrl();
        System.out.println("\nOpen               " + url + "/actuator/poolguard"
                + "\nStage an incident  curl -X POST " + url + "/demo/stage/connection-leak"
                + "\nAre others served? curl " + url + "/demo/served"
                + "\nHeal it            curl -X POST " + url + "/demo/heal"
                + "\nList the causes    curl " + url + "/demo\nStop with Ctrl-C.\n");
    }
}
