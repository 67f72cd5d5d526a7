package com.example.shop;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The demo's own settings.
 *
 * @param rate the ordinary requests per second
 */
@ConfigurationProperties("demo")
record DemoProperties(@DefaultValue("60") double rate) {

    DemoProperties {
        if (!(rate >= 0 && rate <= 5000)) {
            throw new IllegalArgumentException("demo.rate must be from 0 to 5000");
        }
    }
}
