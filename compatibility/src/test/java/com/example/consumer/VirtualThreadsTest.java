package com.example.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.poolguard.Finding;
import io.github.poolguard.PoolGuard;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class VirtualThreadsTest {

    @Test
    void causesAreNamedAndNoThreadIsPinned() throws Exception {
        List<RecordedEvent> pinned = new CopyOnWriteArrayList<>();
        ScheduledExecutorService clients = Executors.newScheduledThreadPool(20);
        try (ConfigurableApplicationContext context =
                        SpringApplication.run(ConsumerApplication.class, "--spring.threads.virtual.enabled=true");
                RecordingStream recording = new RecordingStream()) {
            // Loading a class pins whoever does it, so that is got over with first.
            ConsumerApplication.get(context, "/slow", "*/*");
            recording
                    .enable("jdk.VirtualThreadPinned")
                    .withThreshold(Duration.ZERO)
                    .withStackTrace();
            recording.onEvent(pinned::add);
            recording.startAsync();
            PoolGuard guard = context.getBean(PoolGuard.class);
            context.getBean(Desk.class).forget();
            IntStream.range(0, 20)
                    .forEach(i -> clients.scheduleWithFixedDelay(
                            () -> ConsumerApplication.get(context, "/slow", "*/*"), 0, 1, TimeUnit.MILLISECONDS));
            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(guard.report().findings())
                            .extracting(finding -> finding.id() + " " + finding.culprit() + " " + finding.evidence())
                            .anyMatch(text -> text.startsWith("work-while-holding com.example.consumer.Desk.slow(")
                                    && text.contains("doing=sleeping"))
                            .anyMatch(text -> text.startsWith("connection-leak com.example.consumer.Desk.forget("))
                            .anyMatch(text -> text.contains("requestThreads=unbounded")));
            assertThat(guard.report().findings()).extracting(Finding::work).contains("GET /slow", "Desk.forget");
            clients.shutdown();
            assertThat(clients.awaitTermination(10, TimeUnit.SECONDS)).isTrue();
            assertThat(pinned)
                    .noneMatch(event -> event.getStackTrace().getFrames().stream()
                            .anyMatch(frame ->
                                    frame.getMethod().getType().getName().startsWith("io.github.poolguard")));
        } finally {
            clients.shutdownNow();
        }
    }
}
