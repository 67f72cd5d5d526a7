package io.github.poolguard;

import java.io.Serial;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/**
 * Protection has refused a request a connection. It has the type of Hikari's own timeout, so Spring and Hibernate wrap it
 * as they do that. Nothing was sent to the database for this borrow.
 */
public final class BorrowRefusedException extends SQLTransientConnectionException {
    @Serial
    private static final long serialVersionUID = 1L;

    private final String pool;
    private final String work;
    private final @Nullable String causeId;
    private final @Nullable String culprit;

    /**
     * Creates a refusal.
     *
     * @param reason completes "refused ... because"
     * @param cause what is wrong with the pool, if that is known
     * @param timeout Hikari's own exception, if the borrow got as far as Hikari
     */
    public BorrowRefusedException(
            String pool, String work, String reason, @Nullable Finding cause, @Nullable SQLException timeout) {
        super(
                "Pool Guard refused " + work + " a connection of pool '" + pool + "' because " + reason + ". Cause: "
                        + (cause == null
                                ? "not diagnosed yet, see /actuator/poolguard"
                                : cause.id() + (cause.culprit() == null ? "" : " at " + cause.culprit())),
                timeout == null ? null : timeout.getSQLState(),
                timeout == null ? 0 : timeout.getErrorCode(),
                timeout);
        this.pool = pool;
        this.work = work;
        this.causeId = cause == null ? null : cause.id();
        this.culprit = cause == null ? null : cause.culprit();
    }

    /** The pool's name in the report. */
    public String pool() {
        return pool;
    }

    /** The unit of work that was refused, such as {@code POST /orders/{id}}. */
    public String work() {
        return work;
    }

    /** The {@linkplain FindingIds id} of the pool's trouble; absent until that is diagnosed. */
    public @Nullable String causeId() {
        return causeId;
    }

    /** The line of code behind that trouble, which need not be in the unit of work that was refused. */
    public @Nullable String culprit() {
        return culprit;
    }
}
