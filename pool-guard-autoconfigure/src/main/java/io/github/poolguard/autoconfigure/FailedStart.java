package io.github.poolguard.autoconfigure;

import io.github.poolguard.internal.pool.EarlyFailures;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.context.ApplicationListener;

/** Has the exception that ends start-up carry the diagnosis, if a pool was the reason. */
record FailedStart(EarlyFailures failures) implements ApplicationListener<ApplicationFailedEvent> {

    @Override
    public void onApplicationEvent(ApplicationFailedEvent event) {
        failures.explain(event.getException());
    }
}
