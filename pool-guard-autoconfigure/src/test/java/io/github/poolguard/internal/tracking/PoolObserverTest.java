package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.example.support.Load;
import io.github.poolguard.internal.jdbc.CallRecorder;
import io.github.poolguard.internal.jdbc.TrackedConnection;
import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.work.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolObserverTest {

    @AutoClose
    private final Bench bench = new Bench(10);

    PoolObserverTest() throws SQLException {}

    private Connection borrowInEndedRequest(String sql) throws SQLException {
        Work request = Bench.request("GET /");
        bench.owner = request;
        Connection connection = bench.tracker.borrow();
        connection.createStatement().execute(sql);
        request.end();
        return connection;
    }

    @ParameterizedTest
    @CsvSource({"0.2, 0", "1.5, 0", "25, 0", "0.2, 6", "900, 6"})
    void busyConnectionsAreTheIntegralOfOpenHolds(double holdMillis, int leaks) throws SQLException {
        for (int i = 0; i < leaks; i++) {
            borrowInEndedRequest("select 1");
        }
        bench.owner = null;
        long hold = (long) (holdMillis * Bench.MILLI);
        for (long elapsed = 0; elapsed < 3600 * Bench.MILLI; elapsed += 2 * hold) {
            Connection connection = bench.tracker.borrow();
            bench.clock.addAndGet(hold);
            if (elapsed % 7 == 0) {
                bench.tick();
            }
            connection.close();
            bench.clock.addAndGet(hold);
        }
        Period window = bench.snapshot().window();
        assertThat(window.perSecond(window.usage().held())).isCloseTo(leaks + 0.5, within(1e-6));
        assertThat(window.perSecond(window.usage().borrows() - leaks))
                .isCloseTo(500 / holdMillis, withinPercentage(0.01));
    }

    @Test
    void aHoldOfMinutesCountsWhileItIsOpenAndNotAgainWhenItEnds() throws SQLException {
        Connection connection = bench.tracker.borrow();
        Period during = bench.pass(180).window();
        assertThat(during.perSecond(during.usage().held())).isCloseTo(1, within(1e-6));
        connection.close();
        Period after = bench.pass(30).window();
        assertThat(after.perSecond(after.usage().held())).isCloseTo(0.5, within(1e-6));
    }

    @Test
    void holdsThatFindTheQueueFullAreStillSummed() throws SQLException {
        int borrows = 3 * Arrivals.CAPACITY;
        for (int i = 0; i < borrows; i++) {
            Connection connection = bench.tracker.borrow();
            bench.clock.addAndGet(1000);
            connection.close();
        }
        Usage usage = bench.snapshot().window().usage();
        assertThat(usage.borrows()).isEqualTo(borrows);
        assertThat(usage.held()).isCloseTo(borrows * 1e-6, withinPercentage(3));
    }

    @Test
    void aHoldThatFindsTheQueueFullIsTimedOnceItLasts() throws SQLException {
        for (int i = 0; i < Arrivals.CAPACITY; i++) {
            bench.tracker.borrow().close();
        }
        try (Connection connection = bench.tracker.borrow()) {
            CallRecorder tracked = ((TrackedConnection) connection).recorder();
            tracked.enterStatement("select 1");
            bench.pass(2);
            tracked.leaveDriver();
            bench.pass(3);
        }
        Usage usage = bench.snapshot().window().usage();
        assertThat(usage.held()).isCloseTo(5, within(1e-6));
        assertThat(usage.database()).isCloseTo(2, within(1e-6));
    }

    @Test
    void splitsAHoldThreeWays() throws SQLException {
        try (Connection connection = bench.tracker.borrow()) {
            CallRecorder tracked = ((TrackedConnection) connection).recorder();
            bench.pass(1);
            connection.setAutoCommit(false);
            bench.pass(2);
            tracked.enterStatement("select 1");
            bench.pass(4);
            tracked.leaveDriver();
            bench.pass(0.5);
            connection.commit();
            bench.pass(0.3);
        }
        Usage usage = bench.snapshot().window().usage();
        assertThat(usage.database()).isCloseTo(4, within(1e-6));
        assertThat(usage.inTransaction()).isCloseTo(2.5, within(1e-6));
        assertThat(usage.noTransaction()).isCloseTo(1.3, within(1e-6));
    }

    @Test
    void fetchingCountsAsDatabaseTime() throws SQLException {
        try (Connection connection = bench.tracker.borrow()) {
            ((TrackedConnection) connection).recorder().mayBeInDriver(true);
            assertThat(bench.pass(3).window().usage().database()).isCloseTo(3, within(1e-6));
        }
    }

    @Test
    void aTimeoutIsAnAttemptAndKeepsItsIdentity() throws SQLException {
        for (int i = 0; i < 10; i++) {
            bench.tracker.borrow();
        }
        bench.tracker.explainTimeouts("connection-leak: somewhere");
        assertThatThrownBy(bench.tracker::borrow)
                .isExactlyInstanceOf(SQLTransientConnectionException.class)
                .hasMessageContaining("Connection is not available, request timed out after")
                .satisfies(timeout -> assertThat(timeout.getSuppressed())
                        .singleElement()
                        .satisfies(line -> {
                            assertThat(line).hasMessage("Pool Guard: connection-leak: somewhere");
                            assertThat(line.getStackTrace()).isEmpty();
                        }));
        PoolSnapshot snapshot = bench.pass(1);
        assertThat(snapshot.window().attempts()).isEqualTo(11);
        assertThat(snapshot.window().usage().borrows()).isEqualTo(10);
        assertThat(snapshot.pressure().failures()).isEqualTo(1);
    }

    @Test
    void anAbandonedConnectionIsALeakUntilItReturns() throws SQLException {
        Connection connection = borrowInEndedRequest("select 1");
        assertThat(bench.pass(3).holders(HoldState.LEAKED)).isEmpty();
        assertThat(bench.pass(3).holders(HoldState.LEAKED)).hasSize(1);
        connection.close();
        assertThat(bench.pass(1).holders()).isEmpty();
    }

    @Test
    void ageAloneIsNoLeak() throws SQLException {
        bench.owner = Bench.request("GET /");
        bench.tracker.borrow();
        assertThat(bench.pass(300).holders()).extracting(OpenHold::state).containsExactly(HoldState.IN_USE);
    }

    @Test
    void aConnectionInUseAfterItsOwnerEndedIsNoLeak() throws SQLException {
        CallRecorder connection = ((TrackedConnection) borrowInEndedRequest("select 1")).recorder();
        bench.pass(1);
        connection.enterStatement("select 2");
        bench.pass(0.1);
        connection.leaveDriver();
        assertThat(bench.pass(20).holders(HoldState.LEAKED)).isEmpty();
    }

    @Test
    void aSessionLockIsHeldOnPurposeAndCountedOutOfCapacity() throws SQLException {
        borrowInEndedRequest("select 1 as pg_advisory_lock");
        PoolSnapshot snapshot = bench.pass(20);
        assertThat(snapshot.holders()).extracting(OpenHold::state).containsExactly(HoldState.HELD_ON_PURPOSE);
        assertThat(snapshot.capacity()).isEqualTo(9);
        assertThat(snapshot.window().usage().working()).isCloseTo(0, within(0.2));
    }

    @Test
    void connectionsThatHikariTookBackAreNoHolders() throws SQLException {
        bench.tracker.evict(borrowInEndedRequest("select 1"));
        ((TrackedConnection) borrowInEndedRequest("select 1")).pooled().close();
        assertThat(bench.pass(1).holders()).isEmpty();
    }

    @Test
    void nestingNeedsTheSameLiveRequest() throws SQLException {
        borrowInEndedRequest("select 1");
        bench.owner = Bench.request("GET /");
        Connection outer = bench.tracker.borrow();
        assertThat(bench.pass(1).nesting()).isNull();
        bench.clock.incrementAndGet();
        Connection inner = bench.tracker.borrow();
        bench.clock.incrementAndGet();
        inner.close();
        outer.close();
        assertThat(bench.pass(1).nesting().depth()).isEqualTo(2);
    }

    @Test
    void waitersThatFindTheQueueFullAreStillCounted() throws SQLException {
        for (int i = 0; i < 2 * Arrivals.CAPACITY; i++) {
            bench.tracker.borrow().close();
        }
        for (int i = 0; i < 10; i++) {
            bench.tracker.borrow();
        }
        try (Load waiters = new Load(1000, bench.tracker::borrow)) {
            await().until(() -> bench.pool.getHikariPoolMXBean().getThreadsAwaitingConnection() > 50);
            assertThat(bench.snapshot().pressure().waiting()).isGreaterThan(20);
            assertThat(waiters.completed()).isZero();
        }
    }
}
