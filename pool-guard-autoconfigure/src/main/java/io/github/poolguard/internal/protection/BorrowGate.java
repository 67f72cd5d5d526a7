package io.github.poolguard.internal.protection;

import io.github.poolguard.Protection;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.tracking.Admission;
import io.github.poolguard.internal.tracking.Hold;
import io.github.poolguard.internal.work.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies the policy to the threads that borrow from one pool. It takes no lock while there is room. After a fault it lets
 * every borrower pass, for good, as its queues can no longer be trusted. Thread-safe.
 */
final class BorrowGate {
    /** With no tick for this long the loop has stopped, and the limits no longer follow the traffic. */
    private static final long STALE = Nanos.seconds(5);

    /** Waiters look for themselves this often whether the gate still works, as a loop that has stopped wakes nobody. */
    private static final long LOOK = Nanos.seconds(0.5);

    /** About what it costs to put a thread to sleep and wake it again. */
    private static final double BRIEF_MILLIS = 0.1;

    private static final int RETRIES = 16;

    private final AdmissionPolicy policy;
    private final Function<Hold, String> names;
    private final BooleanSupplier poolAnswers;
    private final LongSupplier clock;
    private final Permits permits;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Hold, Ticket> tickets = new HashMap<>();
    private volatile long activeUntil;
    private volatile boolean stopped;
    private volatile boolean briefHolds;
    private volatile @Nullable Throwable fault;

    /**
     * Creates a gate, which stands aside until its first tick.
     *
     * @param poolAnswers false while the pool is closed or suspended, when its borrowers are Hikari's to deal with
     */
    BorrowGate(AdmissionPolicy policy, Function<Hold, String> names, BooleanSupplier poolAnswers, LongSupplier clock) {
        this.policy = policy;
        this.names = names;
        this.poolAnswers = poolAnswers;
        this.clock = clock;
        this.permits = new Permits(names, this::returned);
    }

    /** Admits a borrower if that needs no decision. If it does not, {@link #enter} must follow. */
    boolean tryEnter(Hold hold) {
        try {
            return hold.arrivedAt() < activeUntil && !stopped && (permits.tryTake(hold) || (briefHolds && retry(hold)));
        } catch (Throwable own) {
            fail(own);
            return false;
        }
    }

    /** Once threads sleep in a queue for holds that are briefer than waking one, all go on sleeping in turn. */
    @SuppressWarnings("ThreadPriorityCheck")
    private boolean retry(Hold hold) {
        for (int i = 0; i < RETRIES; i++) {
            Thread.yield();
            if (permits.tryTake(hold)) {
                return true;
            }
        }
        return false;
    }

    /** Waits for the decision, until the deadline at most. An interrupt ends the wait too, and stays set. */
    Decision enter(Hold hold, long deadline) {
        try {
            return isActive() ? await(arrive(hold), deadline) : Decision.PASSED;
        } catch (Throwable own) {
            fail(own);
            return Decision.PASSED;
        }
    }

    private Ticket arrive(Hold hold) {
        return withHolders((holders, now) -> {
            Ticket ticket = newTicket(hold, now);
            policy.arrive(ticket, holders, now);
            return ticket;
        });
    }

    private Decision await(Ticket ticket, long deadline) {
        Decision decision;
        while ((decision = ticket.decision()) == null) {
            long left = deadline - clock.getAsLong();
            if (!isActive()) {
                giveUp(ticket, Decision.PASSED);
            } else if (left <= 0 || Thread.currentThread().isInterrupted()) {
                giveUp(ticket, Decision.WAITED);
            } else {
                LockSupport.parkNanos(this, Math.min(left, LOOK));
            }
        }
        return decision;
    }

    private void giveUp(Ticket ticket, Decision decision) {
        lock.lock();
        try {
            // It may have been admitted while it waited for the lock.
            if (ticket.decision() == null) {
                policy.end(ticket, decision);
            }
        } finally {
            lock.unlock();
        }
    }

    private void returned(Hold hold) {
        update((holders, now) -> {
            Ticket ticket = tickets.remove(hold);
            if (ticket != null) {
                policy.returned(ticket, holders, now);
            }
        });
    }

    /** Keeps the gate active, and lets time have its effect on those who wait. For the sampler's thread only. */
    void tick(Capacity capacity, long time) {
        activeUntil = time + STALE;
        if (permits.isClosed() || !capacity.equals(policy.capacity())) {
            update((_, _) -> policy.resize(capacity));
        }
    }

    /** The connections that are kept for quick work, and who is limited. */
    record Standing(int reserved, List<Protection.Limit> limited) {}

    /** Takes in the latest traffic. */
    Standing measure(Period recent, @Nullable Nesting nesting) {
        Double meanHold = recent.usage().meanHoldMillis();
        briefHolds = meanHold != null && meanHold < BRIEF_MILLIS;
        AtomicReference<Standing> standing = new AtomicReference<>(new Standing(0, List.of()));
        update((holders, now) -> {
            tickets.keySet().removeIf(Hold::hasEnded);
            policy.measure(recent, nesting, now);
            standing.set(new Standing(policy.reserved(), policy.limits(holders, now)));
        });
        return Objects.requireNonNull(standing.get());
    }

    private void update(ObjLongConsumer<List<Borrower>> change) {
        try {
            if (!stopped) {
                withHolders((holders, now) -> {
                    change.accept(holders, now);
                    return policy.decide(holders, now);
                });
            }
        } catch (Throwable own) {
            fail(own);
        }
    }

    private <T> T withHolders(BiFunction<List<Borrower>, Long, T> step) {
        lock.lock();
        try {
            List<Hold> held = permits.close();
            long now = clock.getAsLong();
            List<Borrower> holders = new ArrayList<>();
            List<Borrower> unseen = new ArrayList<>();
            for (Hold hold : held) {
                Ticket ticket = tickets.get(hold);
                if (ticket == null) {
                    ticket = newTicket(hold, now);
                    unseen.add(ticket);
                }
                holders.add(ticket);
            }
            unseen.forEach(holder -> policy.relate(holder, holders, now));
            T result = step.apply(holders, now);
            permits.open(policy.room(holders.size()));
            return result;
        } finally {
            lock.unlock();
        }
    }

    private Ticket newTicket(Hold hold, long now) {
        Work work = hold.work();
        boolean request = Ticket.isRequest(hold);
        // A task that has only been passed a name must not be held to the limit of the holder that waits for it.
        boolean task = !request && work != null && work.kind() == Work.Kind.NAME_ONLY;
        Ticket ticket =
                new Ticket(hold, policy.unit(names.apply(hold) + (task ? " (tasks)" : ""), request, now), permits);
        tickets.put(hold, ticket);
        return ticket;
    }

    boolean isActive() {
        return !stopped && clock.getAsLong() < activeUntil && poolAnswers.getAsBoolean();
    }

    boolean hasGiven(Admission.@Nullable Permit permit) {
        return permits.includes(permit);
    }

    @Nullable
    Throwable fault() {
        return fault;
    }

    private void fail(Throwable own) {
        fault = own;
        stop();
    }

    /** Leaves every borrower to Hikari from now on. */
    void stop() {
        stopped = true;
        lock.lock();
        try {
            tickets.clear();
            policy.passAll();
        } catch (Throwable own) {
            // Waiters that are left find the gate stopped at their next look.
            fault = own;
        } finally {
            lock.unlock();
        }
    }
}
