package io.github.poolguard.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls every JDBC method, default ones too, and checks that the driver gets the same call. */
class ForwardingTest {

    private static final Set<String> ANSWERED_BY_THE_WRAPPER = Set.of("getConnection", "getStatement");
    private static final Set<Class<?>> WRAPPED = Set.of(
            Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class, DatabaseMetaData.class);

    private record Call(String name, List<Class<?>> types, List<Object> arguments) {}

    private final List<Call> calls = new ArrayList<>();
    private final Connection connection = new TrackedConnection(
            driver(Connection.class),
            new Hold(1, Thread.currentThread(), null),
            new PoolTracker(new HikariDataSource(), () -> null, () -> 2));

    @ParameterizedTest
    @ValueSource(
            classes = {
                Connection.class,
                Statement.class,
                PreparedStatement.class,
                CallableStatement.class,
                ResultSet.class,
                DatabaseMetaData.class
            })
    void forwardsEveryMethod(Class<?> type) throws Exception {
        Object wrapper = Map.of(
                        Connection.class,
                        connection,
                        Statement.class,
                        connection.createStatement(),
                        PreparedStatement.class,
                        connection.prepareStatement(""),
                        CallableStatement.class,
                        connection.prepareCall(""),
                        ResultSet.class,
                        connection.createStatement().executeQuery(""),
                        DatabaseMetaData.class,
                        connection.getMetaData())
                .get(type);
        for (Method method : type.getMethods()) {
            if (!ANSWERED_BY_THE_WRAPPER.contains(method.getName())) {
                Object[] arguments = IntStream.range(0, method.getParameterCount())
                        .mapToObj(i -> value(method.getParameterTypes()[i], i + 1))
                        .toArray();
                calls.clear();
                Object result = method.invoke(wrapper, arguments);
                calls.removeIf(call -> ANSWERED_BY_THE_WRAPPER.contains(call.name()));
                assertThat(calls)
                        .as(method.toString())
                        .containsExactly(new Call(
                                method.getName(), List.of(method.getParameterTypes()), Arrays.asList(arguments)));
                if (!WRAPPED.contains(method.getReturnType())) {
                    assertThat(result).as(method.toString()).isEqualTo(value(method.getReturnType(), 7));
                }
            }
        }
    }

    @Test
    void everyWayBackLeadsToTheWrapper() throws SQLException {
        PreparedStatement statement = connection.prepareStatement("");
        assertThat(statement.getConnection()).isSameAs(connection);
        assertThat(statement.executeQuery().getStatement()).isSameAs(statement);
        assertThat(statement.getGeneratedKeys().getStatement()).isSameAs(statement);
        assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
        assertThat(connection.getMetaData().getSchemas().getStatement().getConnection())
                .isSameAs(connection);
    }

    private <T> T driver(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.add(new Call(
                            method.getName(),
                            List.of(method.getParameterTypes()),
                            arguments == null ? List.of() : Arrays.asList(arguments)));
                    return WRAPPED.contains(method.getReturnType())
                            ? driver(method.getReturnType())
                            : value(method.getReturnType(), 7);
                }));
    }

    private static Object value(Class<?> type, int seed) {
        return Map.<Class<?>, Object>of(
                        int.class,
                        seed,
                        long.class,
                        (long) seed,
                        short.class,
                        (short) seed,
                        byte.class,
                        (byte) seed,
                        float.class,
                        (float) seed,
                        double.class,
                        (double) seed,
                        boolean.class,
                        true,
                        String.class,
                        "text" + seed,
                        Object.class,
                        "object" + seed)
                .get(type);
    }
}
