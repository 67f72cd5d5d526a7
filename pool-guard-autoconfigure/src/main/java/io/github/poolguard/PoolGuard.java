package io.github.poolguard;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Optional;

/**
 * Pool Guard's view of the application's pools. Thread-safe; no method does I/O, or waits for a pool or a database.
 *
 * <p>Inject it. A bean of your own of this type, such as a stand-in for a test, takes its place and is what the endpoint serves.
 */
public interface PoolGuard {

    /** Returns the latest report, which is renewed every second. */
    Report report();

    /** Returns one pool in depth, or nothing if there is no pool of that name. */
    Optional<PoolDetail> pool(String name);

    /**
     * Watches a pool that is not a bean, such as a routing target or one made at run time. Calling it again for the same
     * pool returns the same result. A pool leaves the report when it is closed.
     *
     * @return the guarded pool, which the application must use in place of the one given
     */
    HikariDataSource watch(String name, HikariDataSource pool);

    /**
     * Answers a what-if question.
     *
     * @throws PlanRequest.Invalid if the request names no pool that has traffic, and gives no rate and hold either
     */
    Plan plan(PlanRequest request);
}
