package com.example.support;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Open-loop load: starts tasks at a fixed rate however many are unfinished, within a bound on count and time. */
public final class Load implements AutoCloseable {

    public interface Task {
        void run() throws Exception;
    }

    private static final long LONGEST = Duration.ofSeconds(90).toNanos();

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService workers = new ThreadPoolExecutor(
            0, 300, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
    private final AtomicInteger completed = new AtomicInteger();
    private final Queue<Exception> failures = new ArrayBlockingQueue<>(100);

    public Load(double perSecond, Task task) {
        long start = System.nanoTime();
        timer.scheduleAtFixedRate(
                () -> {
                    if (System.nanoTime() - start < LONGEST) {
                        workers.execute(() -> attempt(task));
                    }
                },
                0,
                (long) (1e9 / perSecond),
                TimeUnit.NANOSECONDS);
    }

    /** Runs one statement for each borrow. */
    public static Load of(DataSource pool, double perSecond, String sql) {
        JdbcTemplate jdbc = new JdbcTemplate(pool);
        return new Load(perSecond, () -> jdbc.execute(sql));
    }

    private void attempt(Task task) {
        try {
            task.run();
            completed.incrementAndGet();
        } catch (Exception e) {
            failures.offer(e);
        }
    }

    public int completed() {
        return completed.get();
    }

    public List<Exception> failures() {
        return List.copyOf(failures);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        workers.shutdown();
    }
}
