package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.example.support.Contexts;
import com.example.support.Database;
import com.example.support.Postgres;
import com.example.support.Relay;
import com.example.support.Reports;
import io.github.poolguard.Budget;
import io.github.poolguard.PoolGuard;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class ManyPoolsTest {

    @Test
    void fiveHundredPoolsShareFewThreadsAndOneProbeConnection() throws IOException {
        Database database = Postgres.shared().newDatabase();
        try (Relay relay = new Relay(database.port())) {
            Contexts.guarded().run(context -> {
                PoolGuard guard = context.getBean(PoolGuard.class);
                Database behindRelay = database.onPort(relay.port());
                IntStream.range(0, 500)
                        .forEach(i -> guard.watch(
                                "tenant" + i,
                                behindRelay
                                        .at(behindRelay.url() + "?currentSchema=tenant" + i % 50)
                                        .pool(1)));
                AtomicLong threads = new AtomicLong();
                Reports.eventually(guard, 40, report -> {
                    threads.accumulateAndGet(
                            Thread.getAllStackTraces().keySet().stream()
                                    .filter(thread -> thread.getName().startsWith("poolguard"))
                                    .count(),
                            Math::max);
                    assertThat(relay.accepted()).isEqualTo(50);
                    assertThat(report.budgets())
                            .extracting(Budget::perReplica, Budget::status)
                            .containsExactly(tuple(500, Budget.Status.EXCEEDED));
                });
                assertThat(threads).hasValueBetween(1, 9);

                assertThat(relay.mostOpenAtOnce()).isEqualTo(1);
            });
        }
    }
}
