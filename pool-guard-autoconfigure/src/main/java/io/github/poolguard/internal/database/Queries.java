package io.github.poolguard.internal.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Runs the probe's queries on one connection. */
final class Queries {

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final String before;

    Queries(Connection connection) {
        this(connection, "");
    }

    /** Sends this query ahead of each, in the same transaction. */
    Queries(Connection connection, String before) {
        this.connection = connection;
        this.before = before;
    }

    <T> List<T> list(String sql, Row<T> row) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(before + sql);
            if (!before.isEmpty()) {
                statement.getMoreResults();
            }
            ResultSet rows = statement.getResultSet();
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(row.read(rows));
            }
            return List.copyOf(all);
        }
    }

    /** Returns nothing if the role may not run the query, or the server does not know it. A lost connection is thrown. */
    <T> Optional<List<T>> ifAllowed(String sql, Row<T> row) throws SQLException {
        try {
            return Optional.of(list(sql, row));
        } catch (SQLException denied) {
            if (connection.isClosed() || String.valueOf(denied.getSQLState()).startsWith("08")) {
                throw denied;
            }
            return Optional.empty();
        }
    }

    /** Reads rows as text by column name, which differs between server versions. Nulls are left out. */
    static Map<String, String> columns(ResultSet row) throws SQLException {
        Map<String, String> columns = new HashMap<>();
        ResultSetMetaData names = row.getMetaData();
        for (int i = 1; i <= names.getColumnCount(); i++) {
            String value = row.getString(i);
            if (value != null) {
                columns.put(names.getColumnLabel(i), value);
            }
        }
        return columns;
    }

    static int number(Map<String, String> columns, String name) {
        return (int) Math.min(
                Integer.MAX_VALUE,
                Long.parseLong(columns.getOrDefault(name, "0").strip()));
    }

    static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }
}
