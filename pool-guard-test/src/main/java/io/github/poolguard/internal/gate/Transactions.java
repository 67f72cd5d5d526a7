package io.github.poolguard.internal.gate;

import java.util.List;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The calling thread's Spring transaction, where the application has those. */
final class Transactions {

    private static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            Transactions.class.getClassLoader());

    private Transactions() {}

    static boolean isActive() {
        return PRESENT && TransactionSynchronizationManager.isActualTransactionActive();
    }

    /** One that was never ended would be joined by the next test on this thread, long after its connection was reclaimed. */
    static void forgetAbandoned() {
        if (isActive()) {
            List.copyOf(TransactionSynchronizationManager.getResourceMap().keySet())
                    .forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
            TransactionSynchronizationManager.clear();
        }
    }
}
