package io.github.poolguard;

import java.util.Optional;

/** Pool Guard's view of the application's pools. Thread-safe; no method does I/O or waits for a pool or a database. */
public interface PoolGuard {

    /** Returns the latest report, which is renewed every second. */
    Report report();

    /** Returns one pool in depth, or nothing if there is no pool of that name. */
    Optional<PoolDetail> pool(String name);
}
