package io.github.poolguard.internal.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import org.jspecify.annotations.Nullable;

/**
 * A tracked prepared statement, plus the calls that only a callable one has. Those do no I/O and go straight to the driver.
 * A procedure call is rare and slow enough for reflection.
 */
final class TrackedCallableStatement extends TrackedPreparedStatement<CallableStatement> {

    private final CallableStatement handle = (CallableStatement) Proxy.newProxyInstance(
            TrackedCallableStatement.class.getClassLoader(), new Class<?>[] {CallableStatement.class}, this::invoke);

    TrackedCallableStatement(CallableStatement delegate, TrackedConnection connection, String sql) {
        super(delegate, connection, sql);
    }

    @Override
    CallableStatement handle() {
        return handle;
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        try {
            return method.invoke(method.getDeclaringClass() == CallableStatement.class ? delegate : this, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
