package com.example.benchmarks;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Configuration;

/** Starts a real Boot application with default settings. */
@Configuration
@EnableAutoConfiguration
class Boot {

    static SpringApplicationBuilder application(boolean guarded, String url) {
        return new SpringApplicationBuilder(Boot.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "poolguard.enabled=" + guarded,
                        "spring.datasource.url=" + url,
                        "spring.main.banner-mode=off",
                        "logging.level.root=error",
                        "spring.datasource.driver-class-name="
                                + (url.startsWith(NullDriver.URL)
                                        ? NullDriver.class.getName()
                                        : "org.postgresql.Driver"),
                        "management.endpoints.web.exposure.include=poolguard,prometheus",
                        "server.port=0",
                        "server.address=127.0.0.1");
    }
}
