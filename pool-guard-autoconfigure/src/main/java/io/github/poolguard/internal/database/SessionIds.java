package io.github.poolguard.internal.database;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** Reads the session id that a driver kept from its handshake, without I/O and without linking to the driver. */
public final class SessionIds {

    /** For a class of connection, those of the known drivers that it can see. */
    private static final ClassValue<Map<Class<?>, Method>> GETTERS = new ClassValue<>() {
        @Override
        protected Map<Class<?>, Method> computeValue(Class<?> type) {
            Map<Class<?>, Method> getters = new HashMap<>();
            DatabaseKind.sessionIdGetters().forEach(getter -> {
                try {
                    Class<?> drivers = Class.forName(getter.getKey(), false, type.getClassLoader());
                    getters.put(drivers, drivers.getMethod(getter.getValue()));
                } catch (ReflectiveOperationException | LinkageError absent) {
                    // The application does not have this driver.
                }
            });
            return getters;
        }
    };

    private SessionIds() {}

    /** For a connection of the pool, which another thread may be using: no wrapping driver is called. 0 if unknown. */
    public static long of(Connection pooled) {
        return find(pooled, false);
    }

    /** Also looks behind wrapping drivers, such as p6spy. 0 if unknown. */
    static long behindWrappers(Connection connection) {
        return find(connection, true);
    }

    private static long find(Connection connection, boolean askWrappers) {
        try {
            Connection outer = askWrappers ? connection : connection.unwrap(Connection.class);
            for (Map.Entry<Class<?>, Method> getter :
                    GETTERS.get(outer.getClass()).entrySet()) {
                Class<?> type = getter.getKey();
                if (type.isInstance(outer) || (askWrappers && outer.isWrapperFor(type))) {
                    return ((Number) getter.getValue().invoke(type.isInstance(outer) ? outer : outer.unwrap(type)))
                            .longValue();
                }
            }
            return 0;
        } catch (SQLException | ReflectiveOperationException | RuntimeException unknown) {
            return 0;
        }
    }
}
