package com.example.shop;

import io.github.poolguard.Headroom;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.stereotype.Component;

/** Raises the arrival rate step by step until latency breaks, and compares the knee with the one that was predicted. */
@Component
@Profile("ramp")
class Ramp implements ApplicationListener<ApplicationReadyEvent> {

    private static final int FIRST_RATE = 80;
    private static final int RATE_STEP = 20;
    private static final int MOST_STEPS = 20;
    private static final int STEP_SECONDS = 10;
    private static final double STOP_MILLIS = 1000;

    private record Step(
            int rate,
            double active,
            double waiting,
            double holdP95,
            int idleInTransaction,
            double requestP95,
            int errors,
            String verdict) {}

    private final Customers customers;
    private final PoolGuard guard;
    private final MeterRegistry meters;
    private final JdbcTemplate outsideThePool;

    Ramp(Customers customers, PoolGuard guard, MeterRegistry meters, JdbcConnectionDetails database) {
        this.customers = customers;
        this.guard = guard;
        this.meters = meters;
        this.outsideThePool = new JdbcTemplate(new DriverManagerDataSource(
                database.getJdbcUrl(),
                Objects.requireNonNullElse(database.getUsername(), ""),
                Objects.requireNonNullElse(database.getPassword(), "")));
    }

    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        boolean drained = run();
        System.exit(SpringApplication.exit(event.getApplicationContext(), () -> drained ? 0 : 1));
    }

    private boolean run() {
        System.out.println("Warming up");
        step(FIRST_RATE / 2);
        List<Step> steps = new ArrayList<>();
        Headroom predicted = null;
        while (steps.size() < MOST_STEPS && (steps.isEmpty() || steps.getLast().requestP95() < STOP_MILLIS)) {
            int rate = FIRST_RATE + RATE_STEP * steps.size();
            System.out.println("Step " + (steps.size() + 1) + ": " + rate + " requests/s for " + STEP_SECONDS + " s");
            steps.add(step(rate));
            predicted = predicted == null && steps.size() > 1 ? pool().headroom() : predicted;
        }
        System.out.println("\nrate/s  active  waiting  hold p95  idle in tx  request p95  errors  verdict");
        steps.forEach(step -> System.out.printf(
                Locale.ROOT,
                "%6d %7.1f %8.1f %6.0f ms %11d %9.0f ms %7d  %s%n",
                step.rate(),
                step.active(),
                step.waiting(),
                step.holdP95(),
                step.idleInTransaction(),
                step.requestP95(),
                step.errors(),
                step.verdict()));
        System.out.println("\nKnee:      "
                + steps.stream()
                        .filter(step -> step.requestP95() > 2 * steps.get(0).requestP95())
                        .findFirst()
                        .map(step -> "between " + (step.rate() - RATE_STEP) + " and " + step.rate()
                                + " requests/s, where request p95 doubled")
                        .orElse("not reached"));
        System.out.println("Predicted: "
                + (predicted == null
                        ? "nothing"
                        : Math.round(predicted.borrowsPerSecond()) + " requests/s, from the headroom at step 2"));
        for (int second = 0; second < STEP_SECONDS && pool().active() > 0; second++) {
            pause();
        }
        System.out.println("Active connections after the load: " + pool().active());
        return pool().active() == 0;
    }

    private Step step(int rate) {
        Queue<Long> latencies = new ConcurrentLinkedQueue<>();
        AtomicInteger errors = new AtomicInteger();
        Future<?> stream = customers.send("/shop/browse", rate, (nanos, succeeded) -> {
            latencies.add(nanos);
            errors.addAndGet(succeeded ? 0 : 1);
        });
        double active = 0;
        double waiting = 0;
        for (int second = 0; second < STEP_SECONDS; second++) {
            pause();
            // The report lags by a second, so the first look would show the step before.
            active += second == 0 ? 0 : (double) pool().active() / (STEP_SECONDS - 1);
            waiting += second == 0 ? 0 : (double) pool().waiting() / (STEP_SECONDS - 1);
        }
        Integer idle = outsideThePool.queryForObject(
                "select count(*) from pg_stat_activity where state like 'idle in transaction%'", Integer.class);
        PoolReport pool = pool();
        stream.cancel(false);
        Timer holds = meters.get("hikaricp.connections.usage").timer();
        long[] sorted = latencies.stream().mapToLong(Long::longValue).sorted().toArray();
        return new Step(
                rate,
                active,
                waiting,
                holds.takeSnapshot().percentileValues()[0].value(TimeUnit.MILLISECONDS),
                Objects.requireNonNullElse(idle, 0),
                sorted.length == 0 ? STOP_MILLIS : (double) sorted[(int) (0.95 * (sorted.length - 1))] / 1e6,
                errors.get(),
                pool.risk() + (pool.cause() == null ? "" : " " + pool.cause()));
    }

    private PoolReport pool() {
        return guard.report().pools().values().iterator().next();
    }

    private static void pause() {
        try {
            Thread.sleep(1000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The ramp was interrupted", e);
        }
    }
}
