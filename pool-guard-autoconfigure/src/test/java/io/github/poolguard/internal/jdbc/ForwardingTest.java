package io.github.poolguard.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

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

/** Calls every JDBC method, default ones too, and checks that the driver gets the same call, and that its time is counted. */
class ForwardingTest {

    private static final Set<String> ANSWERED_BY_THE_WRAPPER = Set.of("getConnection", "getStatement");
    private static final Set<Class<?>> WRAPPED = Set.of(
            Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class, DatabaseMetaData.class);

    private record Call(String name, List<Class<?>> types, List<Object> arguments) {}

    /** The calls that go to the server in at least one common driver, by the type that has them. */
    private static final Map<Class<?>, String> DOES_IO = Map.of(
            Connection.class,
            "close|commit|rollback|setAutoCommit|(set|release)Savepoint|isValid|(set|get)(TransactionIsolation|Schema)|(set|is)ReadOnly|setCatalog|setClientInfo|prepare.*",
            Statement.class,
            "execute.*|getMoreResults|close|getMetaData|getParameterMetaData",
            ResultSet.class,
            "next|previous|first|last|absolute|relative|isLast|afterLast|beforeFirst|(insert|update|delete|refresh)Row|close",
            DatabaseMetaData.class,
            ".*");

    private final List<Call> calls = new ArrayList<>();
    private final List<Boolean> madeAsDatabaseTime = new ArrayList<>();
    private int inDriver;
    private int statements;
    private final CallRecorder recorder = (CallRecorder) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {CallRecorder.class}, (proxy, method, arguments) -> {
                statements += method.getName().equals("enterStatement") ? 1 : 0;
                inDriver += switch (method.getName()) {
                    case "enterStatement", "enterDriver", "closing" -> 1;
                    case "leaveDriver", "closed" -> -1;
                    case "mayBeInDriver" -> (boolean) arguments[0] ? 1 : -1;
                    default -> 0;
                };
                return null;
            });
    private boolean driverFails;
    private final Connection connection = new TrackedConnection(driver(Connection.class), recorder);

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
        Object wrapper = wrapper(type);
        for (Method method : type.getMethods()) {
            if (!ANSWERED_BY_THE_WRAPPER.contains(method.getName())) {
                Object[] arguments = arguments(method);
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
    void eachCallThatDoesIoIsDatabaseTimeUntilItReturnsOrThrows(Class<?> type) throws Exception {
        Object wrapper = wrapper(type);
        String doesIo = DOES_IO.getOrDefault(type, DOES_IO.get(Statement.class));
        for (Method method : type.getMethods()) {
            if (ANSWERED_BY_THE_WRAPPER.contains(method.getName())) {
                continue;
            }
            for (boolean fails : List.of(false, true)) {
                driverFails = fails;
                madeAsDatabaseTime.clear();
                statements = 0;

                Throwable thrown = catchThrowable(() -> method.invoke(wrapper, arguments(method)));

                assertThat(thrown != null).as(method.toString()).isEqualTo(fails);
                assertThat(madeAsDatabaseTime.get(0))
                        .as(method.toString())
                        .isEqualTo(method.getName().matches(doesIo));
                assertThat(statements)
                        .as(method.toString())
                        .isEqualTo(method.getName().startsWith("execute") ? 1 : 0);
                assertThat(inDriver).as(method.toString()).isZero();
            }
        }
    }

    private Object wrapper(Class<?> type) throws SQLException {
        return Map.of(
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
    }

    private static Object[] arguments(Method method) {
        return IntStream.range(0, method.getParameterCount())
                .mapToObj(i -> value(method.getParameterTypes()[i], i + 1))
                .toArray();
    }

    @Test
    void everyWayBackLeadsToTheWrapper() throws SQLException {
        PreparedStatement statement = connection.prepareStatement("");
        assertThat(statement.getConnection()).isSameAs(connection);
        assertThat(statement.executeQuery().getStatement()).isSameAs(statement);
        assertThat(statement.getGeneratedKeys().getStatement()).isSameAs(statement);
        CallableStatement call = connection.prepareCall("");
        assertThat(call.executeQuery().getStatement()).isSameAs(call).isEqualTo(call);
        assertThat(call.getConnection()).isSameAs(connection);
        assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
        assertThat(connection.getMetaData().getSchemas().getStatement().getConnection())
                .isSameAs(connection);
    }

    private <T> T driver(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    madeAsDatabaseTime.add(inDriver == 1);
                    if (driverFails) {
                        throw new IllegalStateException();
                    }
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
