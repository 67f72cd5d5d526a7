package io.github.poolguard.internal.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Raises a flag around calls that may fetch. The sampler reads it, as two clock reads a row would cost too much. */
final class TrackedResultSet extends ForwardingResultSet {

    private final TrackedStatement<?> statement;
    private final CallRecorder recorder;

    TrackedResultSet(ResultSet delegate, TrackedStatement<?> statement) {
        super(delegate);
        this.statement = statement;
        this.recorder = statement.connection.recorder;
    }

    @Override
    public Statement getStatement() {
        return statement.handle();
    }

    @Override
    public boolean next() throws SQLException {
        recorder.mayBeInDriver(true);
        try {
            return delegate.next();
        } finally {
            recorder.mayBeInDriver(false);
        }
    }

    @Override
    public boolean previous() throws SQLException {
        return statement.connection.flagged(() -> delegate.previous());
    }

    @Override
    public boolean first() throws SQLException {
        return statement.connection.flagged(() -> delegate.first());
    }

    @Override
    public boolean last() throws SQLException {
        return statement.connection.flagged(() -> delegate.last());
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return statement.connection.flagged(() -> delegate.absolute(row));
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        return statement.connection.flagged(() -> delegate.relative(rows));
    }

    @Override
    public void insertRow() throws SQLException {
        statement.connection.flaggedVoid(() -> delegate.insertRow());
    }

    @Override
    public void updateRow() throws SQLException {
        statement.connection.flaggedVoid(() -> delegate.updateRow());
    }

    @Override
    public void deleteRow() throws SQLException {
        statement.connection.flaggedVoid(() -> delegate.deleteRow());
    }

    @Override
    public void refreshRow() throws SQLException {
        statement.connection.flaggedVoid(() -> delegate.refreshRow());
    }

    @Override
    public void close() throws SQLException {
        recorder.mayBeInDriver(true);
        try {
            delegate.close();
        } finally {
            recorder.mayBeInDriver(false);
        }
    }

    @Override
    public boolean isLast() throws SQLException {
        return statement.connection.flagged(() -> delegate.isLast());
    }

    @Override
    public void afterLast() throws SQLException {
        statement.connection.flaggedVoid(() -> delegate.afterLast());
    }

    @Override
    public void beforeFirst() throws SQLException {
        statement.connection.flaggedVoid(() -> delegate.beforeFirst());
    }
}
