package io.github.poolguard.internal.gate;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import java.util.Set;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/**
 * Some HTTP clients ask nobody before they reuse a socket. But each asks Logback, on the caller's thread and at any level, whether
 * to log the request, and that is the one place where a client can be seen however it was built.
 */
final class WatchingLogFilter extends TurboFilter {

    private static final Set<String> SENDERS = Set.of(
            "org.apache.hc.client5.http.impl.classic.MainClientExec",
            "org.apache.http.impl.execchain.MainClientExec",
            "org.eclipse.jetty.client.transport.HttpDestination",
            "org.springframework.web.reactive.function.client.ExchangeFunctions");

    /** Each application that starts resets Logback, so this is done for each test. */
    static synchronized void install() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback
                && logback.getTurboFilterList().stream().noneMatch(WatchingLogFilter.class::isInstance)) {
            logback.getTurboFilterList().addFirst(new WatchingLogFilter());
        }
    }

    @Override
    public FilterReply decide(
            Marker marker, Logger logger, Level level, String format, Object[] arguments, Throwable thrown) {
        if (SENDERS.contains(logger.getName())) {
            Habits.calling();
        }
        return FilterReply.NEUTRAL;
    }
}
