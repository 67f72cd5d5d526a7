package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.poolguard.internal.snapshot.HoldState;
import io.github.poolguard.internal.snapshot.OpenHold;
import io.github.poolguard.internal.snapshot.Period;
import io.github.poolguard.internal.snapshot.PoolSnapshot;
import io.github.poolguard.internal.snapshot.Usage;
import io.github.poolguard.internal.snapshot.WorkUsage;
import io.github.poolguard.internal.work.ThreadWork;
import io.github.poolguard.internal.work.Work;
import io.github.poolguard.internal.work.WorkNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkUsageTest {

    @AutoClose
    private final Bench bench = new Bench(10);

    WorkUsageTest() throws SQLException {}

    private void hold(long micros) throws SQLException {
        Connection connection = bench.tracker.borrow();
        bench.clock.addAndGet(1000 * micros);
        connection.close();
    }

    private static Map<String, Usage> byName(Period period) {
        return period.work().stream().collect(Collectors.toMap(WorkUsage::name, WorkUsage::usage));
    }

    private static void assertNothingIsLeftOut(Period period) {
        Usage sum = period.work().stream().map(WorkUsage::usage).reduce(Usage.NONE, Usage::plus);
        assertThat(sum.held()).isCloseTo(period.usage().held(), withinPercentage(1e-4));
        assertThat(sum.borrows()).isCloseTo(period.usage().borrows(), withinPercentage(1e-4));
    }

    @Test
    void everyHoldCountsForItsUnitWhetherOrNotItWasSampled() throws SQLException {
        for (int i = 0; i < 5000; i++) {
            bench.owner = Bench.request(i % 1000 == 999 ? "GET /rare" : "GET /often");
            hold(i % 1000 == 999 ? 3000 : 10);
        }

        Map<String, Usage> work = byName(bench.snapshot().sites());

        assertThat(work).containsOnlyKeys("GET /rare", "GET /often");
        assertThat(work.get("GET /rare").borrows()).isEqualTo(5);
        assertThat(work.get("GET /rare").held()).isCloseTo(0.015, within(1e-9));
        assertThat(work.get("GET /often").held()).isCloseTo(0.04995, within(1e-9));
    }

    @Test
    void holdsThatFindTheQueueFullAreSharedOut() throws SQLException {
        for (int i = 0; i < 3 * Arrivals.CAPACITY; i++) {
            bench.owner = Bench.request(i % 4 == 0 ? "GET /a" : "GET /b");
            hold(1);
        }

        Period period = bench.snapshot().sites();

        assertNothingIsLeftOut(period);
        assertThat(byName(period).get("GET /a").borrows()).isCloseTo(0.75 * Arrivals.CAPACITY, withinPercentage(1));
    }

    @Test
    void aMillionThreadNamesStayWithinACapAndHideNoSlowRoute() throws SQLException {
        String name = Thread.currentThread().getName();
        try {
            for (int i = 0; i < 1_000_000; i++) {
                // Letters only, so that no two have a name in common.
                Thread.currentThread()
                        .setName("job-"
                                + Integer.toString(i, 26)
                                        .chars()
                                        .mapToObj(digit -> Character.toString('a' + Character.digit(digit, 26)))
                                        .collect(Collectors.joining()));
                hold(5);
                if (i % 5000 == 4999) {
                    bench.snapshot();
                }
            }
            for (int i = 0; i < 1000; i++) {
                Thread.currentThread().setName("late-" + (char) ('a' + i % 26) + (char) ('a' + i / 26 % 26));
                hold(5);
            }
        } finally {
            Thread.currentThread().setName(name);
        }
        bench.owner = Bench.request("GET /slow");
        bench.tracker.borrow();

        Period period = bench.pass(1).sites();

        assertThat(period.work()).hasSizeBetween(100, 2001);
        assertThat(byName(period)).containsKeys("GET /slow", WorkNames.OTHERS);
        assertThat(period.usage().borrows()).isEqualTo(1_001_001);
        assertNothingIsLeftOut(period);
    }

    @Test
    void aTaskThatHasEndedLeaksAndOneThatGoesOnDoesNot() throws SQLException {
        bench.owner = new Work(Work.Kind.TASK, () -> "Job.done");
        bench.tracker.borrow();
        bench.owner.end();
        bench.owner = new Work(Work.Kind.NAME_ONLY, () -> "GET /started-it");
        bench.tracker.borrow();

        PoolSnapshot snapshot = bench.pass(10);

        assertThat(snapshot.holders())
                .extracting(OpenHold::work, OpenHold::state)
                .containsExactly(tuple("Job.done", HoldState.LEAKED), tuple("GET /started-it", HoldState.IN_USE));
        assertThat(snapshot.nesting()).isNull();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            http-nio-8080-exec-12,             http-nio-exec
            pool-3-thread-1,                   pool-thread
            ForkJoinPool.commonPool-worker-2,  ForkJoinPool.commonPool-worker
            Worker7,                           Worker
            import-9f86d081884c7d65,           import
            exec-1 /reset?token=secret,        exec
            42,                                unnamed thread
            '',                                unnamed thread
            """)
    void aThreadThatNothingHasMarkedGoesByItsNameWithoutNumbers(String thread, String work) {
        assertThat(new ThreadWork().nameOf(Thread.currentThread(), thread)).isEqualTo(work);
    }

    @Test
    void aListenerWithAMethodForEachKindOfMessageGoesByItsClass() {
        ThreadWork threads = new ThreadWork();
        List<String> names = Stream.of("paid", "paid", "shipped", "paid")
                .map(method -> {
                    threads.sawListener(Thread.currentThread(), "com.acme.Orders", method);
                    return threads.nameOf(Thread.currentThread(), "kafka-1");
                })
                .toList();

        assertThat(names).containsExactly("Orders.paid", "Orders.paid", "Orders", "Orders");
    }
}
