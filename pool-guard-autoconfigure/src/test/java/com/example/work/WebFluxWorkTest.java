package com.example.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Http;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Reactor's propagation is a switch for the whole JVM, so this runs alone. */
@Isolated
class WebFluxWorkTest {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @RestController
    static class Reactive {

        @Autowired
        private JdbcTemplate jdbc;

        /** Its own, since an application with virtual threads changes Reactor's shared one for the whole JVM. */
        private final Scheduler scheduler = Schedulers.newBoundedElastic(2, 100, "boundedElastic", 5, true);

        @GetMapping("/orders/{id}")
        Mono<Integer> order() {
            return Mono.delay(Duration.ofMillis(1))
                    .then(Mono.fromCallable(() -> Office.query(jdbc)).subscribeOn(scheduler));
        }
    }

    @AfterEach
    void switchOff() {
        Hooks.disableAutomaticContextPropagation();
    }

    @ParameterizedTest
    @CsvSource({"auto, GET /orders/{id}", "limited, boundedElastic"})
    void theRouteGoesAsFarAsTheContextDoes(String propagation, String work) throws Exception {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Reactive.class)
                .web(WebApplicationType.REACTIVE)
                .properties(Contexts.h2().properties())
                .properties(
                        "spring.reactor.context-propagation=" + propagation,
                        "management.observations.enable.http=false")
                .run()) {
            for (int i = 0; i < 30; i++) {
                assertThat(Http.of(context).get("/orders/" + i).body()).isEqualTo("1");
            }

            await().untilAsserted(() -> assertThat(context.getBean(PoolGuard.class)
                            .pool("dataSource")
                            .orElseThrow()
                            .work())
                    .extracting(PoolDetail.Work::name)
                    .containsExactly(work));
        }
    }
}
