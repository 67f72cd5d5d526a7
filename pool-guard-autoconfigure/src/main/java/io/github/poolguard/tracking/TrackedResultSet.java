package io.github.poolguard.tracking;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Raises a flag around calls that may fetch. The sampler reads it, as two clock reads a row would cost too much. */
final class TrackedResultSet extends ForwardingResultSet {

    private final Statement statement;
    private final Hold hold;

    TrackedResultSet(ResultSet delegate, Statement statement, Hold hold) {
        super(delegate);
        this.statement = statement;
        this.hold = hold;
    }

    @Override
    public Statement getStatement() {
        return statement;
    }

    @Override
    public boolean next() throws SQLException {
        hold.fetching = true;
        try {
            return delegate.next();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public boolean previous() throws SQLException {
        hold.fetching = true;
        try {
            return delegate.previous();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public boolean first() throws SQLException {
        hold.fetching = true;
        try {
            return delegate.first();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public boolean last() throws SQLException {
        hold.fetching = true;
        try {
            return delegate.last();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        hold.fetching = true;
        try {
            return delegate.absolute(row);
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        hold.fetching = true;
        try {
            return delegate.relative(rows);
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public void insertRow() throws SQLException {
        hold.fetching = true;
        try {
            delegate.insertRow();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public void updateRow() throws SQLException {
        hold.fetching = true;
        try {
            delegate.updateRow();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public void deleteRow() throws SQLException {
        hold.fetching = true;
        try {
            delegate.deleteRow();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public void refreshRow() throws SQLException {
        hold.fetching = true;
        try {
            delegate.refreshRow();
        } finally {
            hold.fetching = false;
        }
    }

    @Override
    public void close() throws SQLException {
        hold.fetching = true;
        try {
            delegate.close();
        } finally {
            hold.fetching = false;
        }
    }
}
