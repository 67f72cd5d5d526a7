package io.github.poolguard.internal.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Counts metadata queries as database time, and leads back to the tracked connection. Rare enough for reflection. */
final class TrackedMetaData implements InvocationHandler {

    private final DatabaseMetaData delegate;
    private final TrackedConnection connection;

    private TrackedMetaData(DatabaseMetaData delegate, TrackedConnection connection) {
        this.delegate = delegate;
        this.connection = connection;
    }

    static DatabaseMetaData of(DatabaseMetaData delegate, TrackedConnection connection) {
        return (DatabaseMetaData) Proxy.newProxyInstance(
                TrackedMetaData.class.getClassLoader(),
                new Class<?>[] {DatabaseMetaData.class},
                new TrackedMetaData(delegate, connection));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("getConnection")) {
            return connection;
        }
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        connection.recorder.enterDriver();
        try {
            Object result = method.invoke(delegate, arguments);
            return result instanceof ResultSet rows ? track(rows) : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        } finally {
            connection.recorder.leaveDriver();
        }
    }

    /** Some drivers make these results with no statement. */
    private ResultSet track(ResultSet rows) throws SQLException {
        Statement statement = rows.getStatement();
        return statement == null ? rows : new TrackedStatement<>(statement, connection).track(rows);
    }
}
