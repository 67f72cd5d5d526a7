package io.github.poolguard.tracking;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Times executions, and keeps the way back from its results to the tracked connection. */
class TrackedStatement<S extends Statement> extends ForwardingStatement<S> {

    final TrackedConnection connection;

    /** The prepared text, or the latest text added to a batch. */
    @Nullable
    String statementSql;

    private @Nullable TrackedResultSet latestResults;

    TrackedStatement(S delegate, TrackedConnection connection) {
        super(delegate);
        this.connection = connection;
    }

    final ResultSet track(ResultSet results) {
        // Drivers return null for "no results", which must reach the caller as it is.
        if (results == null) {
            return results;
        }
        TrackedResultSet tracked = latestResults;
        if (tracked == null || tracked.delegate != results) {
            tracked = new TrackedResultSet(results, this, connection.hold);
            latestResults = tracked;
        }
        return tracked;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return track(delegate.getResultSet());
    }

    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        return track(delegate.getGeneratedKeys());
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        delegate.addBatch(sql);
        statementSql = sql;
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        connection.enterStatement(sql);
        try {
            return track(delegate.executeQuery(sql));
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.execute(sql);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public boolean execute(String sql, int generatedKeys) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.execute(sql, generatedKeys);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public boolean execute(String sql, int[] columns) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.execute(sql, columns);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public boolean execute(String sql, String[] columns) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.execute(sql, columns);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeUpdate(sql);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public int executeUpdate(String sql, int generatedKeys) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeUpdate(sql, generatedKeys);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public int executeUpdate(String sql, int[] columns) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeUpdate(sql, columns);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public int executeUpdate(String sql, String[] columns) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeUpdate(sql, columns);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeLargeUpdate(sql);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeLargeUpdate(sql, generatedKeys);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public long executeLargeUpdate(String sql, int[] columns) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeLargeUpdate(sql, columns);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public long executeLargeUpdate(String sql, String[] columns) throws SQLException {
        connection.enterStatement(sql);
        try {
            return delegate.executeLargeUpdate(sql, columns);
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public int[] executeBatch() throws SQLException {
        connection.enterStatement(statementSql);
        try {
            return delegate.executeBatch();
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        connection.enterStatement(statementSql);
        try {
            return delegate.executeLargeBatch();
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        connection.enterDriver();
        try {
            return delegate.getMoreResults();
        } finally {
            connection.leaveDriver();
        }
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        connection.enterDriver();
        try {
            return delegate.getMoreResults(current);
        } finally {
            connection.leaveDriver();
        }
    }
}
