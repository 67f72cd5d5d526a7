package io.github.poolguard.internal.sizing;

import java.util.Arrays;

/** A min-heap of times, without the boxing that would dominate a replay. */
final class TimeHeap {

    private double[] times = new double[16];
    private int size;

    int size() {
        return size;
    }

    double earliest() {
        return times[0];
    }

    void add(double time) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
        }
        int i = size++;
        for (; i > 0 && times[(i - 1) / 2] > time; i = (i - 1) / 2) {
            times[i] = times[(i - 1) / 2];
        }
        times[i] = time;
    }

    void removeUpTo(double time) {
        while (size > 0 && times[0] <= time) {
            removeEarliest();
        }
    }

    void removeEarliest() {
        double last = times[--size];
        int i = 0;
        for (int child = 1; child < size; child = 2 * i + 1) {
            if (child + 1 < size && times[child + 1] < times[child]) {
                child++;
            }
            if (times[child] >= last) {
                break;
            }
            times[i] = times[child];
            i = child;
        }
        times[i] = last;
    }
}
