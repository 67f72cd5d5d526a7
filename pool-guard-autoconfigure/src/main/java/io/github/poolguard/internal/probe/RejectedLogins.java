package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.pool.PoolRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Keeps the probe from locking an account: a password that a server has rejected is not sent to it again. Thread-safe. */
final class RejectedLogins {

    /** The old password and the new, when the two sides change it at different times. Servers allow at least three. */
    private static final int MOST_PASSWORDS = 2;

    /** One account on one server. */
    record Account(String server, Object user) {}

    /** Thrown instead of trying. */
    @SuppressWarnings("serial")
    static final class Withheld extends Exception {}

    private final Map<Account, Set<Object>> rejected = new HashMap<>();

    Connection open(Account account, Login login) throws Exception {
        if (isBarred(account, login.secret())) {
            throw new Withheld();
        }
        try {
            Connection connection = login.opener().call();
            accepted(account);
            return connection;
        } catch (SQLException failure) {
            // Drivers turn the interrupt with which an attempt is given up into errors of their own.
            if (Thread.currentThread().isInterrupted()
                    ? Refusal.of(failure).rejectsAccount()
                    : Refusal.of(failure).mayCountAgainstAccount()) {
                reject(account, login.secret());
            }
            throw failure;
        }
    }

    /** The account has logged in, which sets the server's count of failures back. */
    synchronized void accepted(Account account) {
        rejected.remove(account);
    }

    private synchronized boolean isBarred(Account account, Object secret) {
        Set<Object> secrets = rejected.getOrDefault(account, Set.of());
        return secrets.contains(secret) || secrets.size() >= MOST_PASSWORDS || rejected.size() > PoolRegistry.MAX_POOLS;
    }

    private synchronized void reject(Account account, Object secret) {
        rejected.computeIfAbsent(account, _ -> new HashSet<>()).add(secret);
    }
}
