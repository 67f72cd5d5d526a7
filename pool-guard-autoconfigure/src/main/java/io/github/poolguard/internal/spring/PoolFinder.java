package io.github.poolguard.internal.spring;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.support.SafeText;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Finds the pools behind a router or a lazy proxy. It only reads them: replacing a router's targets would detach its map. */
final class PoolFinder implements Runnable {

    /** Ends the search where wrappers form a circle. */
    private static final int MAX_DEPTH = 8;

    private final String beanName;
    private final Object bean;
    private final BiConsumer<Supplier<String>, HikariDataSource> found;
    private final AtomicInteger unnamed = new AtomicInteger();

    /** The name of a pool that is found is worked out only if it is asked for. */
    PoolFinder(String beanName, Object bean, BiConsumer<Supplier<String>, HikariDataSource> found) {
        this.beanName = beanName;
        this.bean = bean;
        this.found = found;
    }

    static boolean mayHidePools(Object bean) {
        return bean instanceof AbstractRoutingDataSource || bean instanceof DelegatingDataSource;
    }

    /** Calls the application's code, which may block or throw. */
    @Override
    public void run() {
        descend(() -> beanName, bean, 0);
    }

    private void descend(Supplier<String> name, @Nullable Object source, int depth) {
        // Any call on a scoped or lazy proxy could create its target.
        if (depth > MAX_DEPTH || AopUtils.isAopProxy(source)) {
            return;
        }
        if (source instanceof HikariDataSource pool) {
            found.accept(name, pool);
        } else if (source instanceof DelegatingDataSource wrapper) {
            descend(name, wrapper.getTargetDataSource(), depth + 1);
        } else if (source instanceof AbstractRoutingDataSource router) {
            targets(router).forEach((key, target) -> descend(() -> name.get() + "." + nameOf(key), target, depth + 1));
            descend(() -> name.get() + ".default", router.getResolvedDefaultDataSource(), depth + 1);
        }
    }

    private static Map<Object, DataSource> targets(AbstractRoutingDataSource router) {
        try {
            return router.getResolvedDataSources();
        } catch (IllegalStateException unresolved) {
            // Spring's way to say that there are none: they are not set yet, or the router keeps its own.
            return Map.of();
        }
    }

    private String nameOf(@Nullable Object key) {
        return SafeText.key(key).orElseGet(() -> "key-" + unnamed.incrementAndGet());
    }
}
