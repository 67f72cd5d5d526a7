package io.github.poolguard.tracking;

/** The request on whose behalf connections are borrowed. Thread-safe. */
public interface Owner {

    boolean ended();

    /** Whether the request has left its thread and goes on asynchronously. */
    boolean suspended();
}
