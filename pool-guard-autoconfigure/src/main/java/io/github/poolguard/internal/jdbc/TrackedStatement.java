package io.github.poolguard.internal.jdbc;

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

    /** What the application has in its hands. */
    Statement handle() {
        return this;
    }

    final <T> T timed(@Nullable String sql, TrackedConnection.Call<T> call) throws SQLException {
        connection.recorder.enterStatement(sql);
        try {
            return call.call();
        } finally {
            connection.recorder.leaveDriver();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    final ResultSet track(ResultSet results) {
        // Drivers return null for "no results", which must reach the caller as it is.
        if (results == null) {
            return results;
        }
        TrackedResultSet tracked = latestResults;
        if (tracked == null || tracked.delegate != results) {
            tracked = new TrackedResultSet(results, this);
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
        return timed(sql, () -> track(delegate.executeQuery(sql)));
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return timed(sql, () -> delegate.execute(sql));
    }

    @Override
    public boolean execute(String sql, int generatedKeys) throws SQLException {
        return timed(sql, () -> delegate.execute(sql, generatedKeys));
    }

    @Override
    public boolean execute(String sql, int[] columns) throws SQLException {
        return timed(sql, () -> delegate.execute(sql, columns));
    }

    @Override
    public boolean execute(String sql, String[] columns) throws SQLException {
        return timed(sql, () -> delegate.execute(sql, columns));
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return timed(sql, () -> delegate.executeUpdate(sql));
    }

    @Override
    public int executeUpdate(String sql, int generatedKeys) throws SQLException {
        return timed(sql, () -> delegate.executeUpdate(sql, generatedKeys));
    }

    @Override
    public int executeUpdate(String sql, int[] columns) throws SQLException {
        return timed(sql, () -> delegate.executeUpdate(sql, columns));
    }

    @Override
    public int executeUpdate(String sql, String[] columns) throws SQLException {
        return timed(sql, () -> delegate.executeUpdate(sql, columns));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return timed(sql, () -> delegate.executeLargeUpdate(sql));
    }

    @Override
    public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
        return timed(sql, () -> delegate.executeLargeUpdate(sql, generatedKeys));
    }

    @Override
    public long executeLargeUpdate(String sql, int[] columns) throws SQLException {
        return timed(sql, () -> delegate.executeLargeUpdate(sql, columns));
    }

    @Override
    public long executeLargeUpdate(String sql, String[] columns) throws SQLException {
        return timed(sql, () -> delegate.executeLargeUpdate(sql, columns));
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return timed(statementSql, () -> delegate.executeBatch());
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        return timed(statementSql, () -> delegate.executeLargeBatch());
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        return connection.timed(() -> delegate.getMoreResults());
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        return connection.timed(() -> delegate.getMoreResults(current));
    }

    @Override
    public void close() throws SQLException {
        connection.recorder.mayBeInDriver(true);
        try {
            delegate.close();
        } finally {
            connection.recorder.mayBeInDriver(false);
        }
    }
}
