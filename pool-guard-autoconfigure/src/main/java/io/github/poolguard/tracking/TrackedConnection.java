package io.github.poolguard.tracking;

import com.zaxxer.hikari.pool.ProxyConnection;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A borrowed connection that writes what it does into its {@link Hold}. Equal only to itself. */
final class TrackedConnection extends ForwardingConnection {

    final Hold hold;
    private final PoolTracker tracker;

    TrackedConnection(Connection delegate, Hold hold, PoolTracker tracker) {
        super(delegate);
        this.hold = hold;
        this.tracker = tracker;
    }

    void enterStatement(@Nullable String sql) {
        hold.noteStatement(sql);
        enterDriver();
    }

    void enterDriver() {
        hold.enterDriver(tracker.now());
    }

    void leaveDriver() {
        hold.leaveDriver(tracker.now());
    }

    @Override
    public void close() throws SQLException {
        // Stamped first, because handing the connection to a waiter can cost this thread the CPU.
        // An open transaction is rolled back by the close, and that is part of the hold.
        if (hold.inTransaction) {
            enterDriver();
        } else {
            tracker.release(hold);
        }
        try {
            delegate.close();
        } finally {
            tracker.release(hold);
        }
    }

    /** No wrapper can be cast to Hikari's class, so it can be asked for. */
    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type == ProxyConnection.class ? type.cast(delegate) : super.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type == ProxyConnection.class || super.isWrapperFor(type);
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        enterDriver();
        try {
            delegate.setAutoCommit(autoCommit);
            hold.autoCommit = autoCommit;
            hold.inTransaction = !autoCommit;
        } finally {
            leaveDriver();
        }
    }

    @Override
    public void commit() throws SQLException {
        enterDriver();
        try {
            delegate.commit();
        } finally {
            hold.inTransaction = false;
            leaveDriver();
        }
    }

    @Override
    public void rollback() throws SQLException {
        enterDriver();
        try {
            delegate.rollback();
        } finally {
            hold.inTransaction = false;
            leaveDriver();
        }
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        return TrackedMetaData.of(delegate.getMetaData(), this);
    }

    @Override
    public Statement createStatement() throws SQLException {
        return new TrackedStatement<>(delegate.createStatement(), this);
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return new TrackedStatement<>(delegate.createStatement(type, concurrency), this);
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        return new TrackedStatement<>(delegate.createStatement(type, concurrency, holdability), this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return new TrackedPreparedStatement<>(delegate.prepareStatement(sql), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return new TrackedPreparedStatement<>(delegate.prepareStatement(sql, generatedKeys), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] columns) throws SQLException {
        return new TrackedPreparedStatement<>(delegate.prepareStatement(sql, columns), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] columns) throws SQLException {
        return new TrackedPreparedStatement<>(delegate.prepareStatement(sql, columns), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return new TrackedPreparedStatement<>(delegate.prepareStatement(sql, type, concurrency), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return new TrackedPreparedStatement<>(
                delegate.prepareStatement(sql, type, concurrency, holdability), this, sql);
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        return new TrackedCallableStatement(delegate.prepareCall(sql), this, sql);
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return new TrackedCallableStatement(delegate.prepareCall(sql, type, concurrency), this, sql);
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        return new TrackedCallableStatement(delegate.prepareCall(sql, type, concurrency, holdability), this, sql);
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        enterDriver();
        try {
            delegate.rollback(savepoint);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        enterDriver();
        try {
            return delegate.setSavepoint();
        } finally {
            leaveDriver();
        }
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        enterDriver();
        try {
            return delegate.setSavepoint(name);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        enterDriver();
        try {
            delegate.releaseSavepoint(savepoint);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public boolean isValid(int timeout) throws SQLException {
        enterDriver();
        try {
            return delegate.isValid(timeout);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        enterDriver();
        try {
            delegate.setTransactionIsolation(level);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        enterDriver();
        try {
            return delegate.getTransactionIsolation();
        } finally {
            leaveDriver();
        }
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        enterDriver();
        try {
            delegate.setReadOnly(readOnly);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        enterDriver();
        try {
            delegate.setSchema(schema);
        } finally {
            leaveDriver();
        }
    }

    @Override
    public String getSchema() throws SQLException {
        enterDriver();
        try {
            return delegate.getSchema();
        } finally {
            leaveDriver();
        }
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        enterDriver();
        try {
            delegate.setCatalog(catalog);
        } finally {
            leaveDriver();
        }
    }
}
