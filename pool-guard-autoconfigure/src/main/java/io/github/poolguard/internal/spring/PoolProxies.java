package io.github.poolguard.internal.spring;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.database.ConnectionTag;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.pool.WatchedPool;
import io.github.poolguard.internal.support.SafeText;
import io.github.poolguard.internal.tracking.HoldListener;
import io.github.poolguard.internal.tracking.PoolTracker;
import io.github.poolguard.internal.work.Work;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultIntroductionAdvisor;
import org.springframework.aop.support.DelegatingIntroductionInterceptor;
import org.springframework.aot.AotDetector;
import org.springframework.cglib.proxy.Factory;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

/**
 * Guards pools with a Spring AOP class proxy: the one kind of wrapper that keeps injection by concrete type, closing at
 * shutdown, Boot's meters and Spring Cloud's refresh.
 */
public final class PoolProxies {

    /** The name of a singleton that is to hear of every borrow. It goes by name, as a search by type would start other beans early. */
    public static final String LISTENER = "poolGuardHoldListener";

    private static final Log LOG = LogFactory.getLog(PoolProxies.class);

    private static final boolean SHARDING_SPHERE = ClassUtils.isPresent(
            "org.apache.shardingsphere.driver.api.ShardingSphereDataSourceFactory", PoolProxies.class.getClassLoader());
    private static final boolean JDBC_SUPPORT = ClassUtils.isPresent(
            "org.springframework.jdbc.datasource.DelegatingDataSource", PoolProxies.class.getClassLoader());

    private static final String NO_BEAN =
            "it is no bean; declare it as one, or use the pool that poolGuard.watch(name, pool) returns";

    private final PoolRegistry registry;
    private final HoldListener[] listeners;

    private final @Nullable ConnectionTag tag;

    public PoolProxies(PoolRegistry registry, @Nullable ConnectionTag tag, HoldListener... listeners) {
        this.listeners = listeners.clone();
        this.tag = tag;
        this.registry = registry;
    }

    /** Returns the pool to use. Idempotent; a pool that cannot be guarded is returned as it is, and read by its gauges. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized HikariDataSource guard(String name, HikariDataSource given, @Nullable String propertyPrefix) {
        HikariDataSource pool = behindProxies(given);
        WatchedPool known = registry.find(pool);
        if (known != null && known.tracker() != null) {
            return given == pool ? known.guarded() : given;
        }
        WatchedPool watched;
        try {
            if (tag != null) {
                tag.applyTo(pool);
            }
            watched = wrap(given, pool, propertyPrefix);
        } catch (RuntimeException | LinkageError e) {
            LOG.debug("Pool Guard cannot wrap pool '" + PoolRegistry.safeName(name) + "'", SafeText.withoutMessages(e));
            watched = WatchedPool.byGauges(pool, propertyPrefix, "wrapping it failed with " + SafeText.kindOf(e));
        }
        if (!registry.add(name, watched)) {
            return given;
        }
        return watched.tracker() == null ? given : watched.guarded();
    }

    private WatchedPool wrap(HikariDataSource given, HikariDataSource pool, @Nullable String propertyPrefix) {
        PoolTracker tracker =
                new PoolTracker(pool, Work::current, registry.jvm().clock(), listeners);
        if (AopUtils.isAopProxy(given)) {
            // Spring Cloud looks through one proxy only. Behind two, it would close the pool on a refresh.
            if (given instanceof Advised advised && !advised.isFrozen() && !AopUtils.isAopProxy(pool)) {
                advised.addAdvice(new PoolInterceptor(pool, tracker));
                return WatchedPool.tracked(pool, given, tracker, propertyPrefix);
            }
            return WatchedPool.byGauges(pool, propertyPrefix, "it is behind a proxy that takes no further advice");
        }
        return Subclasses.obstacle(pool.getClass())
                .map(obstacle -> WatchedPool.byGauges(pool, propertyPrefix, obstacle))
                .orElseGet(() -> WatchedPool.tracked(pool, proxy(pool, tracker), tracker, propertyPrefix));
    }

    private static HikariDataSource behindProxies(HikariDataSource given) {
        return AopProxyUtils.getSingletonTarget(given) instanceof HikariDataSource target ? target : given;
    }

    /**
     * Generates the proxy's class, which is most of Pool Guard's cost at start-up, while the application goes on starting.
     * Spring keeps the class for the real pool.
     */
    void prepareInBackground() {
        // Ahead of time the class is generated anyway, under a name that depends on the order of generation.
        if (AotDetector.useGeneratedArtifacts() || SpringProperties.getFlag(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        try {
            registry.jvm().thread("prepare", this::standIn).start();
        } catch (OutOfMemoryError noThread) {
            LOG.debug("The pool's proxy class will be generated when it is needed");
        }
    }

    /** The proxy of a pool that is never started. */
    HikariDataSource standIn() {
        HikariDataSource unused = new HikariDataSource();
        return proxy(
                unused, new PoolTracker(unused, Work::current, registry.jvm().clock()));
    }

    private static HikariDataSource proxy(HikariDataSource pool, PoolTracker tracker) {
        PoolInterceptor interceptor = new PoolInterceptor(pool, tracker);
        ProxyFactory factory = factory(pool.getClass(), interceptor);
        if (SHARDING_SPHERE) {
            UrlProperty url = pool::getJdbcUrl;
            factory.addAdvisor(new DefaultIntroductionAdvisor(new DelegatingIntroductionInterceptor(url)));
        }
        factory.setTarget(pool);
        HikariDataSource proxy =
                (HikariDataSource) factory.getProxy(pool.getClass().getClassLoader());
        interceptor.mirrorFieldsOn(proxy);
        BorrowShortcut.install((Factory) proxy, factory, interceptor);
        return proxy;
    }

    /** Reads the gauges of a pool that must be left as it is. */
    void readGauges(String name, HikariDataSource pool, String reason) {
        addUnlessKnown(() -> name, behindProxies(pool), reason);
    }

    /** Reads the gauges of whatever pools stand behind a router or a wrapper, now or later. */
    void searchBehind(String name, Object bean) {
        if (JDBC_SUPPORT && PoolFinder.mayHidePools(bean)) {
            registry.addSearch(name, new PoolFinder(name, bean, (found, pool) -> addUnlessKnown(found, pool, NO_BEAN)));
        }
    }

    private synchronized void addUnlessKnown(Supplier<String> name, HikariDataSource pool, String reason) {
        if (registry.find(pool) == null && !pool.isClosed()) {
            registry.add(name.get(), WatchedPool.byGauges(pool, null, reason));
        }
    }

    static Class<?> proxyClass(Class<?> type) {
        if (Subclasses.obstacle(ClassUtils.getUserClass(type)).isPresent()) {
            return type;
        }
        return factory(type, MethodInvocation::proceed).getProxyClass(type.getClassLoader());
    }

    /** Never frozen: a frozen class binds advice by method order, which can differ from the JVM that did the AOT build. */
    private static ProxyFactory factory(Class<?> type, MethodInterceptor interceptor) {

        ProxyFactory factory = new ProxyFactory();
        factory.setTargetClass(type);
        factory.setProxyTargetClass(true);
        factory.addAdvice(interceptor);
        return factory;
    }
}
