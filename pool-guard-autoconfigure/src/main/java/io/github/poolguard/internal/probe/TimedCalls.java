package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.Address;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs what may block for one server, one call at a time and each on another thread, so that it can give up whatever the driver does. */
final class TimedCalls {

    /** A little over the driver's own timeouts, whose exception says more. */
    private static final Duration MARGIN = Duration.ofMillis(250);

    /** A reading is a dozen queries. Each has a timeout of its own, which a server that trickles would never reach. */
    private static final Duration READING = Duration.ofSeconds(10);

    interface Reader<T> {
        T read(Connection connection) throws SQLException;
    }

    private final Executor threads;
    private final Duration login;
    private CountDownLatch ended = new CountDownLatch(0);

    /** Creates them for an address, whose hosts a driver tries one after another. */
    TimedCalls(Executor threads, Address address) {
        this.threads = threads;
        this.login = SideConnections.TIMEOUT.multipliedBy(address.hosts()).plus(MARGIN);
    }

    /** Opens a connection, reads from it and closes it. Throws as {@link #call} does. */
    <T> T read(Callable<Connection> opener, Reader<T> reader)
            throws ExecutionException, TimeoutException, InterruptedException {
        CountDownLatch loginOver = new CountDownLatch(1);
        ProbeSockets.Group sockets = new ProbeSockets.Group();
        try {
            return run(loginOver, () -> {
                try (Connection connection = sockets.collect(opener)) {
                    loginOver.countDown();
                    return reader.read(connection);
                }
            });
        } finally {
            sockets.close();
        }
    }

    /**
     * Gives a call as long as a login.
     *
     * @throws ExecutionException with whatever it threw
     * @throws TimeoutException also while an earlier call has not ended, so that a server keeps at most one thread
     */
    <T> T call(Callable<T> call) throws ExecutionException, TimeoutException, InterruptedException {
        return run(new CountDownLatch(1), call);
    }

    private <T> T run(CountDownLatch loginOver, Callable<T> call)
            throws ExecutionException, TimeoutException, InterruptedException {
        if (!ended.await(MARGIN.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new TimeoutException();
        }
        CountDownLatch end = new CountDownLatch(1);
        FutureTask<T> task = new FutureTask<>(call);
        threads.execute(() -> {
            try {
                task.run();
            } finally {
                loginOver.countDown();
                end.countDown();
            }
        });
        ended = end;
        try {
            if (!loginOver.await(login.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new TimeoutException();
            }
            return task.get(READING.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            task.cancel(true);
        }
    }
}
