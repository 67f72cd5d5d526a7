package io.github.poolguard.internal.tracking;

import java.sql.Connection;
import java.sql.SQLException;

/** Stands between a borrower and Hikari. */
public interface Admission {

    /** Borrows from Hikari, in its own time, or throws. Called on the borrower's thread. */
    Connection borrow(Hold hold) throws SQLException;

    /** The right to one connection. */
    interface Permit {

        /** Called once, when the hold has ended. */
        void release(Hold hold);
    }
}
