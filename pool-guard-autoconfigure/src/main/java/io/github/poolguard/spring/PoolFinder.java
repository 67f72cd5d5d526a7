package io.github.poolguard.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.util.ConcurrentModificationException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Finds the pools behind routers and lazy proxies. It only reads them: replacing a router's targets would detach its map. */
final class PoolFinder {

    private static final int MAX_DEPTH = 8;

    private PoolFinder() {}

    static boolean mayHidePools(Object bean) {
        return bean instanceof AbstractRoutingDataSource || bean instanceof DelegatingDataSource;
    }

    static void find(String name, Object bean, BiConsumer<String, HikariDataSource> found) {
        try {
            descend(name, bean, found, 0);
        } catch (ConcurrentModificationException | IllegalStateException | IllegalArgumentException beingChanged) {
            // The application is adding a tenant or has not set the targets yet; the next search will see them.
        }
    }

    private static void descend(
            String name, @Nullable Object source, BiConsumer<String, HikariDataSource> found, int depth) {
        // Any call on a scoped or lazy proxy could create its target.
        if (depth > MAX_DEPTH || AopUtils.isAopProxy(source)) {
            return;
        }
        if (source instanceof HikariDataSource pool) {
            found.accept(name, pool);
        } else if (source instanceof DelegatingDataSource wrapper) {
            descend(name, wrapper.getTargetDataSource(), found, depth + 1);
        } else if (source instanceof AbstractRoutingDataSource router) {
            router.getResolvedDataSources()
                    .forEach((key, target) -> descend(name + "." + key, target, found, depth + 1));
            descend(name + ".default", router.getResolvedDefaultDataSource(), found, depth + 1);
        }
    }
}
