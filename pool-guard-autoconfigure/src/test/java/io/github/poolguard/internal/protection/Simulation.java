package io.github.poolguard.internal.protection;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.WorkUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** Plays seeded traffic against the policy, on a clock of its own, and checks its invariants at every step. */
final class Simulation {
    static final long SECOND = 1_000_000_000L;
    static final double NEVER = 1e6;

    /** One unit of work, and what became of its borrows. */
    static final class Route {
        final String name;
        double perSecond;
        int atOnce = 1;
        ToDoubleFunction<Random> hold;
        boolean request = true;
        int innerBorrows;
        double leaks;

        int asked;
        int served;
        int servedInASecond;
        int refused;
        int timedOut;
        int mostHeld;
        private int borrows;
        private double heldSeconds;

        Route(String name, double perSecond, double holdSeconds) {
            this.name = name;
            this.perSecond = perSecond;
            holding(holdSeconds);
        }

        void holding(double seconds) {
            hold = random -> seconds * (0.5 + random.nextDouble());
        }

        double inASecond() {
            return (double) servedInASecond / asked;
        }

        void reset() {
            asked = served = servedInASecond = refused = timedOut = mostHeld = 0;
        }
    }

    private record Event(long at, long order, Runnable action) {}

    private final class Borrow extends Borrower {
        private final Route route;
        private final Borrow outer;
        private final long askedAt;
        private Decision decision;
        private boolean leaked;

        Borrow(Route route, Borrow outer) {
            super(
                    policy.unit(route.name, route.request, now),
                    outer == null ? new Object() : outer.owner,
                    route.request,
                    now);
            this.route = route;
            this.outer = outer;
            this.askedAt = outer == null ? now : outer.askedAt;
        }

        @Override
        boolean isLeftBehind() {
            return leaked;
        }

        @Override
        void decided(Decision outcome) {
            assertThat(decision).as("decided twice").isNull();
            decision = outcome;
            waiting--;
            after(0, outcome == Decision.ADMITTED ? () -> use(this) : () -> fail(this));
        }
    }

    final RequestThreads threads = new RequestThreads(200);
    final AdmissionPolicy policy;
    final List<Borrower> holders = new ArrayList<>();
    final List<Route> routes = new ArrayList<>();
    int waiting;
    int mostWaiting;
    long now = SECOND;

    private final Random random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long order;

    Simulation(int size, long seed) {
        random = new Random(seed);
        policy = new AdmissionPolicy(2 * SECOND, threads, new Capacity(size, size));
        tick(1);
    }

    Route route(String name, double perSecond, double holdSeconds) {
        Route route = new Route(name, perSecond, holdSeconds);
        routes.add(route);
        after(random.nextExponential() / perSecond, () -> arrive(route));
        return route;
    }

    /** Runs for a while, and then forgets what was counted. */
    void settle(double seconds) {
        run(seconds);
        routes.forEach(Route::reset);
    }

    void run(double seconds) {
        long end = now + (long) (seconds * SECOND);
        while (events.peek().at <= end) {
            Event event = events.poll();
            now = event.at;
            int before = holders.size();
            event.action.run();
            if (holders.size() > Math.max(before, policy.capacity().permits())) {
                throw new AssertionError("more permits than connections");
            }
            if (waiting > 0 && holders.isEmpty()) {
                throw new AssertionError("somebody waits beside an empty pool");
            }
            mostWaiting = Math.max(mostWaiting, waiting);
        }
        now = end;
    }

    /** Stops the arrivals, and lets those under way finish. */
    void drain(double seconds) {
        routes.forEach(route -> route.atOnce = 0);
        run(seconds);
    }

    private void after(double seconds, Runnable action) {
        events.add(new Event(now + 1 + (long) (seconds * SECOND), order++, action));
    }

    private void arrive(Route route) {
        after(random.nextExponential() / route.perSecond, () -> arrive(route));
        for (int i = 0; i < route.atOnce; i++) {
            after(i * 1e-5, () -> {
                route.asked++;
                ask(new Borrow(route, null));
            });
        }
    }

    private void ask(Borrow borrow) {
        waiting++;
        policy.arrive(borrow, holders, now);
        if (borrow.decision == null) {
            after(borrow.request ? 4 : 30, () -> {
                if (borrow.decision == null) {
                    policy.end(borrow, Decision.WAITED);
                }
            });
        }
    }

    private void use(Borrow borrow) {
        Route route = borrow.route;
        route.borrows++;
        route.mostHeld = Math.max(route.mostHeld, (int)
                holders.stream().filter(holder -> holder.unit == borrow.unit).count());
        after(route.hold.applyAsDouble(random), () -> {
            if (borrow.depth < route.innerBorrows) {
                ask(new Borrow(route, borrow));
                return;
            }
            route.served++;
            route.servedInASecond += now - borrow.askedAt <= SECOND ? 1 : 0;
            borrow.leaked = random.nextDouble() < route.leaks;
            giveBack(borrow.leaked ? borrow.outer : borrow);
        });
    }

    private void fail(Borrow borrow) {

        assertThat(borrow.request || borrow.decision == Decision.WAITED)
                .as("a job was refused")
                .isTrue();
        borrow.route.refused += borrow.request ? 1 : 0;
        borrow.route.timedOut += borrow.request ? 0 : 1;
        giveBack(borrow.outer);
    }

    private void giveBack(Borrow borrow) {
        if (borrow != null) {
            holders.remove(borrow);
            borrow.route.heldSeconds += heldThisSecond(borrow);
            policy.returned(borrow, holders, now);
            policy.decide(holders, now);
            giveBack(borrow.outer);
        }
    }

    private long measuredAt = now;

    private double heldThisSecond(Borrow borrow) {
        return (double) (now - Math.max(borrow.since, measuredAt)) / SECOND;
    }

    private void tick(int count) {
        after(0.1, () -> tick(count + 1));
        if (count % 10 == 0) {
            holders.stream()
                    .map(Borrow.class::cast)
                    .filter(borrow -> !borrow.leaked)
                    .forEach(borrow -> borrow.route.heldSeconds += heldThisSecond(borrow));
            List<WorkUsage> work = new ArrayList<>();
            for (Route route : routes) {
                work.add(new WorkUsage(
                        route.name, new Usage(route.borrows, 0, route.heldSeconds, 0, 0, 0, 0, 0), route.request, 0));
                route.borrows = 0;
                route.heldSeconds = 0;
            }
            measuredAt = now;
            policy.measure(new Period(1, 0, 0, 0, Usage.NONE, List.of(), work), null, now);
        }
        policy.decide(holders, now);
    }
}
