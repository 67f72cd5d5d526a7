package io.github.poolguard.internal.report;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.Faults;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.support.SafeText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Looks behind routers for pools. That calls the application's code, so it is done off the sampler's thread. */
final class Searches {

    private static final long SECOND = Nanos.seconds(1);

    /** A router that is being changed throws for a moment, so only this many failures, or seconds without an answer, count. */
    private static final int PATIENCE = 3;

    /** Each router that blocks keeps a thread. */
    private static final int MAX_BLOCKED = 16;

    private static final class Search {
        final AtomicLong runningSince = new AtomicLong();
        final AtomicInteger failures = new AtomicInteger();
        volatile @Nullable Throwable failure;
    }

    private final PoolRegistry registry;
    private final ExecutorService threads;
    private final Map<String, Search> byBean = new ConcurrentHashMap<>();
    private final CountDownLatch firstRound = new CountDownLatch(1);

    Searches(PoolRegistry registry) {
        this.registry = registry;
        this.threads = registry.jvm().sideBySide("search");
    }

    /** Starts a round, unless one is under way. One that is blocked is left behind. */
    void start() {
        Map<String, Runnable> searches = registry.searches();
        long now = registry.jvm().now();
        List<Long> running = byBean.values().stream()
                .map(search -> search.runningSince.get())
                .filter(since -> since != 0)
                .toList();
        if (searches.isEmpty()) {
            firstRound.countDown();
        } else if (running.size() < MAX_BLOCKED && running.stream().allMatch(since -> now - since > SECOND / 2)) {
            threads.execute(() -> {
                searches.forEach((bean, look) -> run(byBean.computeIfAbsent(bean, _ -> new Search()), look));
                firstRound.countDown();
            });
        }
    }

    private void run(Search search, Runnable look) {
        if (!threads.isShutdown()
                && search.runningSince.compareAndSet(0, registry.jvm().now())) {
            try {
                look.run();
                search.failures.set(0);
            } catch (Throwable thrown) {
                search.failure = thrown;
                search.failures.incrementAndGet();
            } finally {
                search.runningSince.set(0);
            }
        }
    }

    /** Lets the first report include the routers' pools, if they answer promptly. */
    void awaitFirstRound() {
        try {
            firstRound.await(500, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        firstRound.countDown();
    }

    List<Finding> findings(long now) {
        List<Finding> findings = new ArrayList<>();
        byBean.forEach((bean, search) -> {
            long since = search.runningSince.get();
            Throwable failure = search.failures.get() >= PATIENCE ? search.failure : null;
            if (failure != null || (since != 0 && now - since > PATIENCE * SECOND)) {
                findings.add(
                        Faults.unseen(
                                "Pool Guard cannot list the pools behind '" + PoolRegistry.safeName(bean)
                                        + "', because asking for them "
                                        + (failure == null ? "blocks" : "throws " + SafeText.kindOf(failure))
                                        + "; some may be missing from this report.",
                                "Have its getTargetDataSource() or getResolvedDataSources() answer on any thread, with null or an empty map if need be."
                                        + " Pools that are beans, or that go through poolGuard.watch(name, pool), are reported in any case."));
            }
        });
        return findings;
    }

    void stop() {
        Jvm.stop(threads, Duration.ofMillis(500));
    }
}
