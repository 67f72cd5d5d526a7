package io.github.poolguard.internal.tracking;

/**
 * Hears of each borrow from one pool: {@code asked}, then {@code acquired} unless the attempt fails, then {@code ended}.
 * Each comes at most once. Calls are made on the application's threads, so they must be quick and thread-safe.
 */
public interface HoldListener {

    void asked(Hold hold);

    default void acquired(Hold hold) {}

    /**
     * The attempt has failed, or Hikari has the connection back. This comes exactly once, on the thread that first closes or
     * evicts the connection, or on the sampler's if Hikari took it as broken. Hikari keeps an aborted connection's slot
     * until it is closed, so an abort alone is no end.
     */
    void ended(Hold hold);
}
