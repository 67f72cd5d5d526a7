package io.github.poolguard.internal.work;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.transport.SenderContext;

/** Tells of each call to another system that is observed, as those of Boot's HTTP and messaging clients are. */
public record RemoteCallObservations(Runnable onCall) implements ObservationHandler<Observation.Context> {

    @Override
    public boolean supportsContext(Observation.Context context) {
        // datasource-micrometer's statements are senders too.
        return context instanceof SenderContext && !context.getClass().getName().startsWith("net.ttddyy.");
    }

    @Override
    public void onStart(Observation.Context context) {
        onCall.run();
    }
}
