package io.github.poolguard.internal.protection;

import io.github.poolguard.Protection;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gets one pool's next connection, and who is refused. It has no thread or clock: each call is given the
 * holders and the time, in positive nanoseconds. Not thread-safe.
 */
final class AdmissionPolicy {
    /** A queue that never empties only adds to everybody's wait, so from then on it is kept this short. */
    private static final long SHORT_WAIT = Nanos.seconds(0.1);

    /** After a pause of the JVM every hold looks slow, until its thread has run again. */
    private static final long STILL_SLOW = Nanos.seconds(0.1);

    /** Any route is held back for less now and then, after one hold that was slow by chance. */
    private static final long WORTH_SHOWING = Nanos.seconds(1);

    /** So that the report does not flap between one refusal and the next. */
    private static final long SHOWN = Nanos.seconds(5);

    /** As many as a person will read. */
    private static final int MOST_SHOWN = 20;

    /**
     * How many more borrows need no decision.
     *
     * @param busiest the quick unit with most traffic, which has more room, as no reserve is kept from it for itself
     */
    record Room(int forAnybody, @Nullable String busiest, int forBusiest) {}

    private final long maxWait;
    private final RequestThreads threads;
    private final Units units = new Units();
    private final Set<Unit> queueing = new LinkedHashSet<>();

    /** The waiters that already hold a connection, oldest first. */
    private final List<Borrower> nested = new ArrayList<>();

    private final Map<Unit, Long> limitedAt = new LinkedHashMap<>();
    private Capacity capacity;

    /** Since when some quick request has been waiting; with many routes, no one route's queue ever stands. */
    private long quickQueueSince;

    AdmissionPolicy(long maxWait, RequestThreads threads, Capacity capacity) {
        this.maxWait = maxWait;
        this.threads = threads;
        this.capacity = capacity;
    }

    Unit unit(String name, boolean request, long now) {
        return units.named(name, request, now);
    }

    Capacity capacity() {
        return capacity;
    }

    void resize(Capacity latest) {
        capacity = latest;
    }

    void measure(Period recent, @Nullable Nesting nesting, long now) {
        units.measure(recent, capacity.connections(), !hasWaiters(), now);
        if (nesting != null) {
            units.sawNesting(unit(nesting.work(), false, now), nesting.depth() - 1, now);
        }
    }

    private boolean hasWaiters() {
        return !queueing.isEmpty() || !nested.isEmpty();
    }

    /** Tells whether a borrower nests. For one that arrives, and for a holder that needed no decision. */
    void relate(Borrower borrower, List<Borrower> holders, long now) {
        for (Borrower holder : holders) {
            borrower.depth += holder.owner.equals(borrower.owner) && holder.since < borrower.since ? 1 : 0;
        }
        if (borrower.depth > 0) {
            units.sawNesting(borrower.unit, borrower.depth, now);
        }
    }

    /** Admits, queues or refuses a borrower. Those who are admitted are added to the holders. */
    void arrive(Borrower borrower, List<Borrower> holders, long now) {
        relate(borrower, holders, now);
        Unit unit = borrower.unit;
        threads.waiting(borrower.request ? 1 : 0);
        if (borrower.depth > 0) {
            nested.add(borrower);
        } else {
            unit.queueSince = queueing.add(unit) ? now : unit.queueSince;
            unit.queue.addLast(borrower);
        }
        Occupancy occupancy = decide(holders, now);
        if (borrower.request && borrower.equals(unit.queue.peekLast()) && wouldWaitTooLong(unit, occupancy, now)) {
            noteIfLimited(unit, occupancy, now);
            end(borrower, Decision.WOULD_WAIT);
        }
    }

    /** Learns from a hold that has ended, and is no longer among the holders. */
    void returned(Borrower borrower, List<Borrower> holders, long now) {
        // Earlier holds that are still open prove nothing: they may be leaked, or hang.
        int overtaken = 0;
        for (Borrower holder : holders) {
            overtaken += holder.unit.equals(borrower.unit) && holder.since < borrower.since ? 1 : 0;
        }
        borrower.unit.returned(now - borrower.since, Math.max(0, borrower.level - overtaken), now);
    }

    /** Admits the waiters that there is room for, adding them to the holders, and refuses those that must not stay. */
    Occupancy decide(List<Borrower> holders, long now) {
        Occupancy occupancy = new Occupancy(holders, units, capacity, now);
        for (Borrower next = next(occupancy); next != null; next = next(occupancy)) {
            next.since = now;

            holders.add(next);
            occupancy = new Occupancy(holders, units, capacity, now);
            next.level = occupancy.hasUsedItsShare(next.unit) ? occupancy.heldBy(next.unit) : 0;
            end(next, Decision.ADMITTED);
        }
        endDeadlock(holders, occupancy);
        reviewQueues(occupancy, now);
        return occupancy;
    }

    /** A nested borrower first, then the unit that holds fewest, then whoever has waited longest. */
    private @Nullable Borrower next(Occupancy occupancy) {
        if (occupancy.free() <= 0) {
            return null;
        }
        Set<Object> waitingOwners = waitingOwners();
        NestingRules rules = new NestingRules(occupancy);
        return nested.stream()
                .filter(inner -> rules.admitsNested(inner, waitingOwners))
                .max(Comparator.comparingInt(inner -> inner.depth))
                .or(() -> queueing.stream()
                        .map(unit -> unit.queue.getFirst())
                        .filter(rules::admits)
                        .min(Comparator.comparingInt((Borrower head) -> occupancy.heldBy(head.unit))
                                .thenComparingLong(head -> head.since)))
                .orElse(null);
    }

    private Set<Object> waitingOwners() {
        return nested.isEmpty()
                ? Set.of()
                : nested.stream().map(inner -> inner.owner).collect(Collectors.toSet());
    }

    private void endDeadlock(List<Borrower> holders, Occupancy occupancy) {
        Set<Object> waitingOwners = waitingOwners();
        if (occupancy.free() <= 0 && holders.stream().allMatch(holder -> waitingOwners.contains(holder.owner))) {
            nested.reversed().stream()
                    .filter(inner -> inner.request)
                    .findFirst()
                    .ifPresent(newest -> end(newest, Decision.DEADLOCK));
        }
    }

    private void reviewQueues(Occupancy occupancy, long now) {
        boolean quickRequestWaits = false;
        Unit longest = null;
        for (Unit unit : queueing) {
            boolean requests = unit.queue.getLast().request;
            if (!occupancy.isSlow(unit)) {
                unit.slowQueueSince = 0;
                quickRequestWaits |= requests;
                continue;
            }
            unit.slowQueueSince = unit.slowQueueSince == 0 ? now : unit.slowQueueSince;
            if (limitedAt.containsKey(unit) || now - unit.slowQueueSince >= WORTH_SHOWING) {
                noteIfLimited(unit, occupancy, now);
            }
            if (requests
                    && now - unit.slowQueueSince >= STILL_SLOW
                    && (longest == null || unit.queue.size() > longest.queue.size())) {
                longest = unit;
            }
        }
        quickQueueSince = !quickRequestWaits ? 0 : quickQueueSince == 0 ? now : quickQueueSince;
        while (longest != null && threads.areScarce() && !longest.queue.isEmpty() && longest.queue.getLast().request) {
            end(longest.queue.getLast(), Decision.TOO_MANY_THREADS);
        }
    }

    private void noteIfLimited(Unit unit, Occupancy occupancy, long now) {
        if (occupancy.isSlow(unit) && occupancy.isAtLimit(unit) && occupancy.free() > 0) {
            limitedAt.put(unit, now);
        }
    }

    private boolean wouldWaitTooLong(Unit unit, Occupancy occupancy, long now) {
        boolean slow = occupancy.isSlow(unit);
        int rivals = (int) queueing.stream()
                .filter(other -> occupancy.isSlow(other) == slow)
                .count();
        boolean standing =
                now - unit.queueSince >= maxWait || (!slow && now - quickQueueSince >= maxWait && isSpreadOut());
        return WaitEstimate.of(occupancy, unit, rivals) > (standing ? Math.min(SHORT_WAIT, maxWait) : maxWait);
    }

    /** Whether the queue is long and no one unit's. Behind one that floods, the others are not to be refused. */
    private boolean isSpreadOut() {
        IntSummaryStatistics queues =
                queueing.stream().mapToInt(unit -> unit.queue.size()).summaryStatistics();
        return queues.getSum() > 2L * Math.max(queues.getMax(), capacity.connections());
    }

    /** Takes a waiter out of its queue. */
    void end(Borrower waiter, Decision decision) {
        Unit unit = waiter.unit;
        if (waiter.depth > 0) {
            nested.remove(waiter);
        } else if (waiter.equals(unit.queue.peekLast())) {
            unit.queue.removeLast();
        } else {
            unit.queue.remove(waiter);
        }
        if (unit.queue.isEmpty()) {
            queueing.remove(unit);
            unit.slowQueueSince = 0;
        }
        threads.waiting(waiter.request ? -1 : 0);
        waiter.decided(decision);
    }

    /** Leaves every waiter to Hikari. */
    void passAll() {
        Stream.concat(nested.stream(), queueing.stream().flatMap(unit -> unit.queue.stream()))
                .toList()
                .forEach(waiter -> end(waiter, Decision.PASSED));
        quickQueueSince = 0;
    }

    Room room(int held) {
        if (hasWaiters()) {
            return new Room(0, null, 0);
        }
        Unit busiest = units.busiest();
        return new Room(roomFor(null, held), busiest == null ? null : busiest.name, roomFor(busiest, held));
    }

    private int roomFor(@Nullable Unit unit, int held) {
        int size = capacity.connections();
        return Math.max(0, size - held - Math.max(units.reserve(unit, 0, size), units.deepest()));
    }

    int reserved() {
        return units.reserve(null, 0, capacity.connections());
    }

    List<Protection.Limit> limits(List<Borrower> holders, long now) {
        limitedAt.values().removeIf(at -> now - at > SHOWN);
        Occupancy occupancy = new Occupancy(holders, units, capacity, now);
        return limitedAt.keySet().stream()
                .limit(MOST_SHOWN)
                .map(unit -> new Protection.Limit(
                        unit.name, occupancy.limit(unit), occupancy.heldBy(unit), unit.queue.size()))
                .toList();
    }
}
