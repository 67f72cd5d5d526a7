package io.github.poolguard.internal.protection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.poolguard.Protection;
import io.github.poolguard.internal.snapshot.Nesting;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.stack.Borrow;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds vary by half either way, arrivals are random, and the pool has ten connections unless a test says otherwise. */
@Isolated("It keeps a core busy, which would starve the staged incidents")
class AdmissionPolicyTest {

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    @interface Seeded {}

    private static void expectUnharmed(Simulation.Route route) {
        assertThat(route.asked).isPositive();
        assertThat(route.refused).as("refused of " + route.name).isZero();
        assertThat(route.inASecond()).as("share of " + route.name).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @CsvSource({"3, 30", "3, 300", "1e6, 5", "1e6, 30", "1e6, 1000"})
    void aRouteThatTurnsSlowLeavesTheOthersTheirConnectionsAndThreads(double holdSeconds, double perSecond) {
        for (long seed = 1; seed <= 5; seed++) {
            Simulation pool = new Simulation(10, seed);
            Simulation.Route browse = pool.route("browse", 60, 0.025);
            Simulation.Route pay = pool.route("pay", 30, 0.025);
            pool.settle(5);
            pay.holding(holdSeconds);
            pay.perSecond = perSecond;
            pool.run(2);
            pool.mostWaiting = 0;
            pool.run(10);
            pool.drain(1);

            expectUnharmed(browse);
            assertThat(pay.refused).isPositive();
            assertThat(pool.mostWaiting).isLessThan(120);
        }
    }

    @Seeded
    void aQuickRouteThatFloodsIsTheOnlyOneRefused(long seed) {
        Simulation pool = new Simulation(4, seed);
        Simulation.Route browse = pool.route("browse", 10, 0.002);
        Simulation.Route search = pool.route("search", 10, 0.02);
        Simulation.Route remind = pool.route("remind", 5, 0.1);
        pool.settle(5);
        remind.perSecond = 200;
        pool.run(20);
        pool.drain(5);

        expectUnharmed(browse);
        expectUnharmed(search);
        assertThat(remind.refused).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"2, 30", "3, 60", "6, 5", "20, 0.5"})
    void routesThatHangTogetherLeaveTheOthersAConnection(int routes, double perSecond) {
        for (long seed = 1; seed <= 10; seed++) {
            Simulation pool = new Simulation(10, seed);
            Simulation.Route browse = pool.route("browse", 30, 0.005);
            List<Simulation.Route> onOneTable = IntStream.range(0, routes)
                    .mapToObj(i -> pool.route("owners" + i, perSecond, 0.01))
                    .toList();
            // Each has lately had the whole pool, and given it back.
            onOneTable.forEach(route -> route.atOnce = 12);
            pool.settle(3);
            onOneTable.forEach(route -> route.atOnce = 1);
            pool.settle(5);
            onOneTable.forEach(route -> route.holding(Simulation.NEVER));
            pool.run(15);
            pool.drain(1);

            expectUnharmed(browse);
        }
    }

    @Seeded
    void aLimitLiftsWhenTheRouteRecovers(long seed) {
        Simulation pool = new Simulation(10, seed);
        pool.route("browse", 20, 0.025);
        Simulation.Route pay = pool.route("pay", 30, 3);
        pool.run(10);
        assertThat(pool.policy.limits(pool.holders, pool.now))
                .extracting(Protection.Limit::work, Protection.Limit::connections)
                .containsExactly(tuple("pay", 8));

        pay.holding(0.025);
        pool.settle(12);
        pay.atOnce = 10;
        pool.run(5);
        pool.drain(2);

        assertThat(pool.policy.limits(pool.holders, pool.now)).isEmpty();
        assertThat(pay.mostHeld).isEqualTo(10);
        assertThat(pay.refused).isZero();
    }

    @Seeded
    void aLeakAndAHangTogetherStopAtTheReserve(long seed) {
        Simulation pool = new Simulation(10, seed);
        Simulation.Route browse = pool.route("browse", 60, 0.025);
        Simulation.Route pay = pool.route("pay", 30, 0.025);
        Simulation.Route export = pool.route("export", 100, 0.01);
        pool.settle(5);
        pay.holding(Simulation.NEVER);
        export.leaks = 0.2;
        pool.run(120);
        pool.drain(1);

        expectUnharmed(browse);
    }

    @Seeded
    void quickRoutesThatNeedOverHalfThePoolKeepItBesideAHang(long seed) {
        Simulation pool = new Simulation(10, seed);
        Simulation.Route browse = pool.route("browse", 240, 0.025);
        pool.settle(5);
        pool.route("pay", 20, Simulation.NEVER);
        pool.run(20);
        pool.drain(1);

        expectUnharmed(browse);
    }

    @Seeded
    void aRouteThatOnceLostAConnectionIsStillServedBesideAHang(long seed) {
        Simulation pool = new Simulation(10, seed);
        Simulation.Route browse = pool.route("browse", 20, 0.025);
        browse.leaks = 1;
        while (browse.served == 0) {
            pool.run(0.001);
        }
        browse.leaks = 0;
        pool.settle(40);
        pool.route("pay", 20, Simulation.NEVER);
        pool.run(20);
        pool.drain(1);

        expectUnharmed(browse);
    }

    @Seeded
    void twentySlowRoutesTakeTurnsAndLeaveTheQuickOneAlone(long seed) {
        Simulation pool = new Simulation(10, seed);
        Simulation.Route browse = pool.route("browse", 20, 0.025);
        List<Simulation.Route> slow = IntStream.range(0, 20)
                .mapToObj(i -> pool.route("slow" + i, 2, 1))
                .toList();
        pool.settle(10);
        pool.run(60);
        pool.drain(1);

        expectUnharmed(browse);
        assertThat(slow).allMatch(route -> route.served > 10);
    }

    @Seeded
    void aSlowRouteGetsAConnectionThatTheQuickOnesCanSpareBesideAHang(long seed) {
        Simulation pool = new Simulation(10, seed);
        pool.route("browse", 10, 0.025);
        Simulation.Route report = pool.route("report", 0.3, 0.5);
        pool.settle(20);
        pool.route("pay", 20, Simulation.NEVER);
        pool.settle(5);
        pool.run(60);
        pool.drain(5);

        assertThat(report.served).isPositive().isEqualTo(report.asked);
    }

    @Seeded
    void aJobThatFansOutWaitsAndIsAllDone(long seed) {
        Simulation pool = new Simulation(10, seed);
        Simulation.Route browse = pool.route("browse", 60, 0.025);
        pool.settle(5);
        Simulation.Route job = pool.route("job", 0.1, 0.5);
        job.request = false;
        job.atOnce = 250;
        while (job.asked == 0) {
            pool.run(0.01);
        }
        job.atOnce = 0;
        pool.run(25);
        pool.drain(5);

        expectUnharmed(browse);
        assertThat(job.served).isEqualTo(job.asked);
    }

    @ParameterizedTest
    @CsvSource({"10, 1, 40", "10, 2, 30", "2, 1, 5"})
    void burstsThatNestAreAllServed(int size, int innerBorrows, int atOnce) {
        Simulation pool = new Simulation(size, 1);
        Simulation.Route browse = pool.route("browse", size, 0.025);
        Simulation.Route refund = pool.route("refund", 1, 0.01);
        refund.innerBorrows = innerBorrows;
        pool.settle(10);
        refund.atOnce = atOnce;
        refund.perSecond = 0.5;
        pool.run(30);
        pool.drain(5);

        expectUnharmed(browse);
        assertThat(refund.served).isPositive().isEqualTo(refund.asked);
    }

    @Test
    void oneRequestThatBorrowedInALoopDoesNotThrottleItsRoute() {
        Simulation pool = new Simulation(10, 1);
        pool.policy.measure(Period.NONE, new Nesting(10, "export", Borrow.UNKNOWN, Borrow.UNKNOWN), pool.now);
        Simulation.Route export = pool.route("export", 200, 0.025);
        pool.run(10);
        pool.drain(1);

        expectUnharmed(export);
    }

    @Test
    void aDeadlockThatWasNotForeseenCostsOnlyItsNewestRequest() {
        Simulation pool = new Simulation(10, 1);
        Simulation.Route refund = pool.route("refund", 0.01, 0.02);
        refund.innerBorrows = 1;
        refund.atOnce = 30;
        while (refund.asked == 0) {
            pool.run(0.01);
        }
        pool.drain(1);

        assertThat(refund.refused).isOne();
        assertThat(refund.served).isEqualTo(29);
    }

    @Seeded
    void healthyLoadsAreNeverRefused(long seed) {
        List<Consumer<Simulation>> loads = List.of(
                pool -> pool.route("burst", 0.5, 0.025).atOnce = 120,
                pool -> pool.route("dominant", 300, 0.025),
                pool -> pool.route("dominant, with long holds", 50, 0.15),
                pool -> pool.route("dominant, with a tail", 180, 0).hold =
                        random -> random.nextInt(100) == 0 ? 1 : 0.02,
                pool -> pool.route("report", 2, 1.5),
                pool -> IntStream.range(0, 200).forEach(i -> pool.route("page" + i, 1.5, 0.025)));
        for (Consumer<Simulation> load : loads) {
            Simulation pool = new Simulation(10, seed);
            pool.route("browse", 20, 0.025);
            load.accept(pool);
            pool.run(20);
            pool.drain(5);

            assertThat(pool.routes)
                    .allSatisfy(route -> assertThat(route.served).as(route.name).isEqualTo(route.asked));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 30, 200})
    void atTwiceItsCapacityThePoolIsKeptFullAndItsQueueShort(int routes) {
        Simulation pool = new Simulation(10, 1);
        pool.route("rare", 1, 0.025);
        IntStream.range(0, routes).forEach(i -> pool.route("page" + i, 800.0 / routes, 0.025));
        pool.settle(6);
        pool.mostWaiting = 0;
        pool.run(5);

        assertThat(pool.routes.stream().mapToInt(route -> route.servedInASecond).sum())
                .isGreaterThan(5 * 380);
        assertThat(pool.mostWaiting).isLessThan(150);
    }

    @Test
    void whateverTheTrafficEveryBorrowEndsOnceAndNothingIsLeftOver() {
        for (long seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            int size = new int[] {1, 2, 3, 10, 30}[random.nextInt(5)];
            Simulation pool = new Simulation(size, seed);
            for (int i = random.nextInt(6); i >= 0; i--) {
                Simulation.Route route =
                        pool.route("route" + i, 0.5 + random.nextInt(15), Math.pow(10, -3 + 3.3 * random.nextDouble()));
                route.request = random.nextInt(4) > 0;
                route.innerBorrows = Math.max(0, random.nextInt(8) - 5);
                route.atOnce = random.nextInt(5) == 0 ? 4 : 1;
            }
            pool.run(4);
            int resized = 1 + random.nextInt(2 * size);
            pool.policy.resize(new Capacity(resized, resized));
            pool.run(4);
            pool.drain(150);

            assertThat(pool.holders).as("seed " + seed).isEmpty();
            assertThat(pool.waiting).isZero();
            assertThat(pool.routes).allMatch(route -> route.served + route.refused + route.timedOut == route.asked);
            pool.threads.waiting(100);
            assertThat(pool.threads.areScarce()).isFalse();
            pool.threads.waiting(1);
            assertThat(pool.threads.areScarce()).isTrue();
        }
    }
}
