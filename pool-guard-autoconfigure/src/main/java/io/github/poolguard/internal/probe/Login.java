package io.github.poolguard.internal.probe;

import java.sql.Connection;
import java.util.concurrent.Callable;

/**
 * A way in to a server that has not been tried yet.
 *
 * @param account equal for logins whose failures the server counts together
 * @param secret equal for as long as the password stays the same
 */
record Login(Object account, Object secret, Callable<Connection> opener) {

    @Override
    public String toString() {
        return "Login";
    }
}
