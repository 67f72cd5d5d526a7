package io.github.poolguard.internal.stack;

/**
 * A call to another system by a thread that holds a connection.
 *
 * @param borrow that of the connection
 * @param inTransaction whether it was made in a transaction
 */
public record RemoteCall(Borrow borrow, Activity activity, boolean inTransaction) {}
