package io.github.poolguard.internal.protection;

import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.work.Work;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A borrower with its hold and its thread. */
final class Ticket extends Borrower {
    private record Owner(Thread thread, @Nullable Work work) {}

    private final Hold hold;
    private final Permits permits;
    private volatile @Nullable Decision decision;

    Ticket(Hold hold, Unit unit, Permits permits) {
        super(unit, new Owner(hold.thread(), hold.work()), isRequest(hold), hold.arrivedAt());
        this.hold = hold;
        this.permits = permits;
    }

    static boolean isRequest(Hold hold) {
        Work work = hold.work();
        return work != null && work.isOpenRequest();
    }

    @Override
    boolean isLeftBehind() {
        Work work = hold.work();
        return work != null && Work.hasKnownEnd(work) && work.ended();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    void decided(Decision outcome) {
        if (outcome == Decision.ADMITTED) {
            hold.permit(permits.take(hold));
        }
        decision = outcome;
        if (hold.thread() != Thread.currentThread()) {
            LockSupport.unpark(hold.thread());
        }
    }

    /** Absent while it waits. */
    @Nullable
    Decision decision() {
        return decision;
    }
}
