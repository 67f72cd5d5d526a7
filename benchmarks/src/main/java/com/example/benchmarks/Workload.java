package com.example.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A seeded stream of borrows that keeps a pool of the given size 60% busy. */
record Workload(int size, Arrivals arrivals, Holds holds) {

    enum Arrivals {
        PACED,
        POISSON,
        BURSTY
    }

    enum Holds {
        CONSTANT,
        EXPONENTIAL,
        HEAVY_TAILED,
        TWO_HUMPED
    }

    /** One borrow, in seconds from the start of a run. */
    record Borrow(double at, double hold) {}

    static List<Workload> all() {
        return Stream.of(2, 5, 15, 40)
                .flatMap(size -> Arrays.stream(Arrivals.values())
                        .flatMap(arrivals ->
                                Arrays.stream(Holds.values()).map(holds -> new Workload(size, arrivals, holds))))
                .toList();
    }

    double rate() {
        return 60 + 6.0 * size;
    }

    double meanHold() {
        return 0.6 * size / rate();
    }

    List<Borrow> generate(long seed, double load, double seconds) {
        SplittableRandom random = new SplittableRandom(seed * 1000 + all().indexOf(this));
        List<Borrow> borrows = new ArrayList<>();
        double gap = 1 / (rate() * load);
        for (double at = random.nextDouble(gap); at < seconds; at += nextGap(random, gap)) {
            borrows.add(new Borrow(at, meanHold() * nextHold(random)));
        }
        return borrows;
    }

    private double nextGap(SplittableRandom random, double mean) {
        return switch (arrivals) {
            case PACED -> mean;
            case POISSON -> mean * random.nextExponential();
            // Bursts of five on average, ten times as dense as the mean.
            case BURSTY -> mean * random.nextExponential() * (random.nextInt(5) == 0 ? 4.6 : 0.1);
        };
    }

    private double nextHold(SplittableRandom random) {
        return switch (holds) {
            case CONSTANT -> 1;
            case EXPONENTIAL -> random.nextExponential();
            // Log-normal with sigma 1.2 and mean 1.
            case HEAVY_TAILED -> Math.exp(1.2 * random.nextGaussian() - 0.72);
            case TWO_HUMPED -> random.nextInt(10) == 0 ? 6.4 : 0.4;
        };
    }
}
