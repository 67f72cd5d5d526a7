package io.github.poolguard.internal.database;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;

/** Reads the session id that a driver kept from its handshake, without I/O and without linking to the driver. */
public final class SessionIds {

    private static final ClassValue<Optional<Method>> GETTER = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            // By package, as a driver has further connection classes for failover and load balancing.
            return DatabaseKind.sessionIdGetters()
                    .filter(getter -> type.getName().startsWith(getter.getKey().replaceFirst("\\w+$", "")))
                    .flatMap(getter -> Arrays.stream(type.getMethods())
                            .filter(method ->
                                    method.getName().equals(getter.getValue()) && method.getParameterCount() == 0))
                    .findFirst();
        }
    };

    private SessionIds() {}

    /** Returns the id, or 0 if the driver is unknown or the connection closed. */
    public static long of(Connection connection) {
        try {
            Connection driver = connection.unwrap(Connection.class);
            Optional<Method> getter = GETTER.get(driver.getClass());
            return getter.isPresent() ? ((Number) getter.get().invoke(driver)).longValue() : 0;
        } catch (SQLException | ReflectiveOperationException | RuntimeException unknown) {
            return 0;
        }
    }
}
