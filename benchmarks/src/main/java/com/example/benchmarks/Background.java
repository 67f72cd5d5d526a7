package com.example.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The CPU time of Pool Guard's own threads. */
final class Background {
    private Background() {}

    /** Reads the threads' times every second, since a probe's thread ends soon after its work. */
    static void measure(String what, Runnable load) {
        long start = System.nanoTime();
        Map<Long, Long> nanos = cpuNanos();
        long before = sum(nanos);
        CompletableFuture<Long> end = CompletableFuture.runAsync(load).thenApply(_ -> System.nanoTime());
        while (!end.isDone()) {
            NullDriver.pause(1_000_000_000);
            cpuNanos().forEach((thread, time) -> nanos.merge(thread, time, Math::max));
        }
        System.out.printf(
                Locale.ROOT,
                "%s: background work %.2f%% of a core%n",
                what,
                100.0 * (double) (sum(nanos) - before) / (double) (end.join() - start));
    }

    private static long sum(Map<Long, Long> nanos) {
        return nanos.values().stream().mapToLong(Long::longValue).sum();
    }

    private static Map<Long, Long> cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.dumpAllThreads(false, false, 0))
                .filter(thread -> thread.getThreadName().startsWith("poolguard-"))
                .map(ThreadInfo::getThreadId)
                .collect(Collectors.toMap(thread -> thread, threads::getThreadCpuTime));
    }
}
