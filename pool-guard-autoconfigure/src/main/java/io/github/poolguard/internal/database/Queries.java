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

    /** Bounds the memory that a server with very many sessions can cost. */
    private static final int MAX_ROWS = 2000;

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;

    Queries(Connection connection) {
        this.connection = connection;
    }

    <T> List<T> list(String sql, Row<T> row) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<T> all = new ArrayList<>();
            while (all.size() < MAX_ROWS && rows.next()) {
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
