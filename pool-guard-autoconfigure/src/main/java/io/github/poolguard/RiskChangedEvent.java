package io.github.poolguard;

/**
 * Published through the application context when a pool's risk changes. Listeners run on a thread of Pool Guard's that
 * does nothing else. If they fall far behind, the changes of one pool are merged into one event.
 *
 * @param report the report that first showed the new risk
 */
public record RiskChangedEvent(String pool, Risk previous, Risk current, Report report) {}
