package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.snapshot.JvmLoad;
import io.github.poolguard.internal.snapshot.Pressure;
import io.github.poolguard.internal.support.Nanos;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;

/** Measures how freely the JVM runs, by how late the sampler wakes and by the JVM's own counters. For the sampler's thread only. */
public final class JvmGauge {

    private static final long SPAN = Nanos.seconds(Pressure.SPAN_SECONDS);

    /** Over less, one ordinary collection or late wake would look like a storm. */
    private static final long SHORTEST = Nanos.seconds(0.8);

    private record Wake(long at, long late) {}

    private record Counters(long at, long collectingMillis, long classes) {}

    private final Deque<Wake> wakes = new ArrayDeque<>();
    private final Deque<Counters> counters = new ArrayDeque<>();
    private final int cores = Runtime.getRuntime().availableProcessors();

    void woke(long now, long lateNanos) {
        wakes.addLast(new Wake(now, Math.max(0, lateNanos)));
        while (now - wakes.getFirst().at > SPAN) {
            wakes.removeFirst();
        }
    }

    /** Reads the JVM's counters, which is done only while some pool is busy. */
    public void count(long now) {
        if (counters.isEmpty() || now - counters.getLast().at >= SHORTEST / 2) {
            // A concurrent collector has a second bean, for the cycles that run beside the application.
            long collecting = ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .filter(collector -> !collector.getName().endsWith("Cycles"))
                    .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                    .sum();
            counters.addLast(new Counters(
                    now, collecting, ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount()));
            while (now - counters.getFirst().at > SPAN + SHORTEST) {
                counters.removeFirst();
            }
        }
    }

    /** Lateness is taken over the time for which borrowers have been waiting, so that the calm before does not dilute it. */
    public JvmLoad read(long now, double waitingShare) {
        long since = now - Math.max(SHORTEST, (long) (waitingShare * SPAN));
        double late = wakes.stream()
                .filter(wake -> wake.at >= since)
                .mapToDouble(wake -> Nanos.toSeconds(wake.late))
                .average()
                .orElse(0);
        if (counters.isEmpty()
                || now - counters.getLast().at > SPAN
                || counters.getLast().at - counters.getFirst().at < SHORTEST) {
            return new JvmLoad(late, 0, 0, cores);
        }
        Counters first = counters.getFirst();
        Counters last = counters.getLast();
        double seconds = Nanos.toSeconds(last.at - first.at);
        return new JvmLoad(
                late,
                Math.min(1, (double) (last.collectingMillis - first.collectingMillis) / 1000 / seconds),
                (double) (last.classes - first.classes) / seconds,
                cores);
    }
}
