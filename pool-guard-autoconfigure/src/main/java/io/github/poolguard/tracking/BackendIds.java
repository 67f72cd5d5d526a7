package io.github.poolguard.tracking;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Reads the session id that a driver kept from its handshake, without I/O and without linking to the driver. */
public final class BackendIds {

    private static final Set<String> GETTERS = Set.of("getBackendPID", "getThreadId", "getId");

    private static final ClassValue<Optional<Method>> GETTER = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            String name = type.getName();
            if (!name.startsWith("org.postgresql.")
                    && !name.startsWith("org.mariadb.")
                    && !name.startsWith("com.mysql.")) {
                return Optional.empty();
            }
            return Arrays.stream(type.getMethods())
                    .filter(method -> GETTERS.contains(method.getName()) && method.getParameterCount() == 0)
                    .findFirst();
        }
    };

    private BackendIds() {}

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
