package io.github.poolguard.internal.jdbc;

import com.zaxxer.hikari.pool.ProxyConnection;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Properties;

/** A borrowed connection that tells a recorder what it does. Equal only to itself. */
public final class TrackedConnection extends ForwardingConnection {

    interface Call<T> {
        T call() throws SQLException;
    }

    interface VoidCall<E extends SQLException> {
        void call() throws E;
    }

    final CallRecorder recorder;

    public TrackedConnection(Connection delegate, CallRecorder recorder) {
        super(delegate);
        this.recorder = recorder;
    }

    /** Hikari's own. */
    public Connection pooled() {
        return delegate;
    }

    public CallRecorder recorder() {
        return recorder;
    }

    <T> T timed(Call<T> call) throws SQLException {
        recorder.enterDriver();
        try {
            return call.call();
        } finally {
            recorder.leaveDriver();
        }
    }

    private <E extends SQLException> void timedVoid(VoidCall<E> call) throws E {
        recorder.enterDriver();
        try {
            call.call();
        } finally {
            recorder.leaveDriver();
        }
    }

    <T> T flagged(Call<T> call) throws SQLException {
        recorder.mayBeInDriver(true);
        try {
            return call.call();
        } finally {
            recorder.mayBeInDriver(false);
        }
    }

    void flaggedVoid(VoidCall<SQLException> call) throws SQLException {
        recorder.mayBeInDriver(true);
        try {
            call.call();
        } finally {
            recorder.mayBeInDriver(false);
        }
    }

    @Override
    public void close() throws SQLException {
        recorder.closing();
        try {
            delegate.close();
        } finally {
            recorder.closed();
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
        timedVoid(() -> {
            delegate.setAutoCommit(autoCommit);
            recorder.autoCommitSet(autoCommit);
        });
    }

    @Override
    public void commit() throws SQLException {
        endTransaction(delegate::commit);
    }

    @Override
    public void rollback() throws SQLException {
        endTransaction(delegate::rollback);
    }

    private void endTransaction(VoidCall<SQLException> call) throws SQLException {
        recorder.enterDriver();
        try {
            call.call();
        } finally {
            recorder.transactionEnded();
            recorder.leaveDriver();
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
        recorder.mayBeInDriver(true);
        try {
            return new TrackedPreparedStatement<>(delegate.prepareStatement(sql), this, sql);
        } finally {
            recorder.mayBeInDriver(false);
        }
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return new TrackedPreparedStatement<>(flagged(() -> delegate.prepareStatement(sql, generatedKeys)), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] columns) throws SQLException {
        return new TrackedPreparedStatement<>(flagged(() -> delegate.prepareStatement(sql, columns)), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] columns) throws SQLException {
        return new TrackedPreparedStatement<>(flagged(() -> delegate.prepareStatement(sql, columns)), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return new TrackedPreparedStatement<>(
                flagged(() -> delegate.prepareStatement(sql, type, concurrency)), this, sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return new TrackedPreparedStatement<>(
                flagged(() -> delegate.prepareStatement(sql, type, concurrency, holdability)), this, sql);
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        return new TrackedCallableStatement(flagged(() -> delegate.prepareCall(sql)), this, sql).handle();
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return new TrackedCallableStatement(flagged(() -> delegate.prepareCall(sql, type, concurrency)), this, sql)
                .handle();
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        return new TrackedCallableStatement(
                        flagged(() -> delegate.prepareCall(sql, type, concurrency, holdability)), this, sql)
                .handle();
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        timedVoid(() -> delegate.rollback(savepoint));
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return timed(() -> delegate.setSavepoint());
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return timed(() -> delegate.setSavepoint(name));
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        timedVoid(() -> delegate.releaseSavepoint(savepoint));
    }

    @Override
    public boolean isValid(int timeout) throws SQLException {
        return timed(() -> delegate.isValid(timeout));
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        timedVoid(() -> delegate.setTransactionIsolation(level));
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        return timed(() -> delegate.getTransactionIsolation());
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        timedVoid(() -> delegate.setReadOnly(readOnly));
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        timedVoid(() -> delegate.setSchema(schema));
    }

    @Override
    public String getSchema() throws SQLException {
        return timed(() -> delegate.getSchema());
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        timedVoid(() -> delegate.setCatalog(catalog));
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return timed(() -> delegate.isReadOnly());
    }

    @Override
    public void setClientInfo(String name, String value) throws SQLClientInfoException {
        timedVoid(() -> delegate.setClientInfo(name, value));
    }

    @Override
    public void setClientInfo(Properties value) throws SQLClientInfoException {
        timedVoid(() -> delegate.setClientInfo(value));
    }
}
