package com.example.shop;

import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

/** Starts and steers a demo for a browser to look at. */
final class Demos {

    private Demos() {}

    /** On a free port, unless one is given. */
    static ConfigurableApplicationContext start(String... arguments) {
        return new SpringApplicationBuilder(ShopApplication.class)
                .properties("server.port=0")
                .run(arguments);
    }

    static String url(ApplicationContext demo) {
        return demo.getBean(Customers.class).baseUrl();
    }

    static void post(ApplicationContext demo, String path) {
        RestClient.create(url(demo)).post().uri(path).retrieve().toBodilessEntity();
    }
}
