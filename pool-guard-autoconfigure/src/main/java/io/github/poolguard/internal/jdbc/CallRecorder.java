package io.github.poolguard.internal.jdbc;

import org.jspecify.annotations.Nullable;

/** Hears what a borrower does with one connection. No method may throw or block. */
public interface CallRecorder {

    /** As {@link #enterDriver}, for a call that runs a statement. */
    void enterStatement(@Nullable String sql);

    void enterDriver();

    void leaveDriver();

    /** Stands around a call that is too frequent to time, and only now and then goes to the server. */
    void mayBeInDriver(boolean now);

    void autoCommitSet(boolean on);

    void transactionEnded();

    /** Comes before each close of the connection, as {@link #closed} comes after it. */
    void closing();

    void closed();
}
