package com.example.consumer;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.springframework.jdbc.core.JdbcTemplate;

/** Uses a DataSource of two connections in ordinary ways, right and wrong, and writes down what comes of each. */
final class JdbcUse {

    private final Map<String, Object> outcomes = new LinkedHashMap<>();

    private JdbcUse() {}

    static Map<String, Object> of(DataSource source, HikariDataSource pool) throws SQLException {
        JdbcUse use = new JdbcUse();
        use.dataSource(source);
        try (Connection connection = source.getConnection()) {
            use.statements(connection);
            use.waysBack(connection);
            use.transactions(connection);
        }
        use.endings(source, pool);
        return use.outcomes;
    }

    private void note(String what, Callable<?> call) {
        try {
            outcomes.put(what, call.call());
        } catch (Exception e) {
            String state = e instanceof SQLException sql ? sql.getSQLState() + " " + sql.getErrorCode() : "";
            outcomes.put(
                    what,
                    e.getClass().getName() + " " + state + " "
                            + String.valueOf(e.getMessage()).replaceAll("\\d+ms", "ms"));
        }
    }

    private void dataSource(DataSource source) {
        note("unwrap itself", () -> source.unwrap(DataSource.class) == source);
        note("unwrap Hikari", () -> source.unwrap(HikariDataSource.class).getPoolName());
        note("unwrap a stranger", () -> source.unwrap(List.class));
        note("other user", () -> source.getConnection("other", "other"));
        note("equals", () -> source.equals(source));
    }

    private void statements(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                PreparedStatement insert = connection.prepareStatement(
                        "insert into used (n) values (?)", Statement.RETURN_GENERATED_KEYS);
                CallableStatement call = connection.prepareCall("{? = call upper(?)}")) {
            note(
                    "create",
                    () -> statement.execute("drop table if exists used; create table used (id serial, n int unique)"));
            note("no results", statement::getResultSet);
            note("insert", () -> {
                insert.setInt(1, 7);
                return insert.executeUpdate() + " " + first(insert.getGeneratedKeys());
            });
            note("duplicate", insert::executeUpdate);
            note("batch", () -> {
                for (int n : new int[] {8, 9}) {
                    insert.setInt(1, n);
                    insert.addBatch();
                }
                return Arrays.toString(insert.executeBatch());
            });
            note("call", () -> {
                call.registerOutParameter(1, Types.VARCHAR);
                call.setString(2, "a");
                call.execute();
                return call.getString(1);
            });
            note("syntax", () -> statement.executeQuery("selec"));
            note("past the end", () -> first(statement.executeQuery("select 1 where false")));
            note(
                    "array",
                    () -> first(
                            connection.createArrayOf("int4", new Object[] {3}).getResultSet()));
        }
    }

    private static String first(ResultSet rows) throws SQLException {
        try (rows) {
            rows.next();
            return rows.getString(1);
        }
    }

    private void waysBack(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("select 1")) {
            note("from a statement", () -> statement.getConnection() == connection);
            note("from results", () -> statement.executeQuery().getStatement() == statement);
            note("from metadata", () -> connection.getMetaData().getConnection() == connection);
            note(
                    "from metadata's results",
                    () -> connection
                                    .getMetaData()
                                    .getTables(null, null, "used", null)
                                    .getStatement()
                                    .getConnection()
                            == connection);
            note(
                    "driver's connection",
                    () -> connection.unwrap(Connection.class).getClass());
            note("driver's statement", () -> statement.unwrap(PGStatement.class).getClass());
            note(
                    "wraps",
                    () -> List.of(connection.isWrapperFor(PGConnection.class), connection.isWrapperFor(List.class)));
            note("described", () -> connection.toString().replaceAll("@\\w+", ""));
        }
    }

    private void transactions(Connection connection) throws SQLException {
        note("commit in autocommit", () -> {
            connection.commit();
            return "done";
        });
        connection.setAutoCommit(false);
        connection.createStatement().execute("delete from used where n = 7");
        Savepoint savepoint = connection.setSavepoint();
        connection.createStatement().execute("delete from used");
        connection.rollback(savepoint);
        note("after a savepoint", () -> first(connection.createStatement().executeQuery("select count(*) from used")));
    }

    private void endings(DataSource source, HikariDataSource pool) throws SQLException {
        note(
                "rolled back by close",
                () -> new JdbcTemplate(source).queryForObject("select count(*) from used", Integer.class));
        Connection closed = source.getConnection();
        Statement orphan = closed.createStatement();
        closed.close();
        closed.close();
        note("closed", () -> List.of(closed.isClosed(), orphan.isClosed(), closed.isValid(1)));
        note("used after close", closed::createStatement);
        try (Connection one = source.getConnection();
                Connection other = source.getConnection()) {
            note("timeout", source::getConnection);
            note("equal connections", () -> one.equals(other));
            note("killed", () -> one.createStatement().execute("select pg_terminate_backend(pg_backend_pid())"));
            note("closed when broken", one::isClosed);
        }
        Connection evicted = source.getConnection();
        pool.evictConnection(evicted);
        note("active after eviction", () -> pool.getHikariPoolMXBean().getActiveConnections());
        note("close after eviction", () -> {
            evicted.close();
            return "done";
        });
    }
}
