package io.github.poolguard.internal.spring;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.tracking.PoolTracker;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/** What a pool's proxy does with each call: borrows and evictions go to the tracker, and all else straight to the pool. */
final class PoolInterceptor implements MethodInterceptor {

    private static final String BUILDER = "org.springframework.boot.jdbc.DataSourceBuilder";

    private final HikariDataSource pool;
    private final PoolTracker tracker;

    /** Absent in a proxy that the application made, which is left as it was. */
    private volatile @Nullable FieldMirror fields;

    PoolInterceptor(HikariDataSource pool, PoolTracker tracker) {
        this.pool = pool;
        this.tracker = tracker;
    }

    void mirrorFieldsOn(HikariDataSource proxy) {
        fields = new FieldMirror(pool, proxy);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        if (call.getThis() != pool) {
            // Somebody has given the proxy another target.
            return call.proceed();
        }
        return isBorrow(call.getMethod(), call.getArguments()) ? borrow() : mirrored(() -> other(call));
    }

    static boolean isBorrow(Method method, @Nullable Object[] arguments) {
        return arguments.length == 0 && method.getName().equals("getConnection");
    }

    @Nullable
    Object borrow() throws Throwable {
        FieldMirror mirror = fields;
        return mirror != null && mirror.started() ? tracker.borrow() : mirrored(tracker::borrow);
    }

    private interface Call {
        @Nullable
        Object run() throws Throwable;
    }

    private @Nullable Object mirrored(Call call) throws Throwable {
        FieldMirror mirror = fields;
        if (mirror == null) {
            return call.run();
        }
        update(mirror);
        try {
            return call.run();
        } finally {
            update(mirror);
        }
    }

    private @Nullable Object other(MethodInvocation call) throws Throwable {
        String method = call.getMethod().getName();
        @Nullable Object[] arguments = call.getArguments();
        if (method.equals("evictConnection")
                && arguments.length == 1
                && arguments[0] instanceof Connection connection) {
            tracker.evict(connection);
            return null;
        }
        if (method.equals("unwrap")
                && arguments.length == 1
                && arguments[0] == DataSource.class
                && fields != null
                && calledByBootsBuilder()) {
            return standInForBuilder();
        }
        return call.proceed();
    }

    /** Boot 3.5 unwraps a pool to derive another from its class. Later versions see through a proxy by themselves. */
    private static boolean calledByBootsBuilder() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(BUILDER)));
    }

    /** Spring would put the proxy in place of the pool itself, so the builder gets one more layer to unwrap. */
    private Object standInForBuilder() {
        return Proxy.newProxyInstance(
                PoolInterceptor.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, arguments) -> AopUtils.invokeJoinpointUsingReflection(pool, method, arguments));
    }

    /** A fault here must not cost the caller a connection that is already borrowed. */
    private void update(FieldMirror mirror) {
        try {
            mirror.update();
        } catch (Throwable own) {
            tracker.noteFault(own);
        }
    }
}
