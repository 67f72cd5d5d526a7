package io.github.poolguard.internal.probe;

import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.support.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The probes of one address, which take turns with each other and give way to the pools. */
final class ProbedServer {

    /** After so many readings the order is decided anew, so that a pool in trouble waits for no more. */
    private static final int BATCH = 25;

    /** Pools that open connections for longer than this make the reading stale, and the budget says so. */
    private static final long LONGEST_POSTPONEMENT = Nanos.seconds(10);

    final String address;
    final List<Probe> probes = new CopyOnWriteArrayList<>();
    final TimedCalls calls;
    final RejectedLogins logins;
    final Executor threads;
    final Jvm jvm;

    private final String destination;
    private volatile @Nullable String identity;
    private volatile boolean busy;
    private volatile long postponedSince;

    ProbedServer(Address address, Executor threads, RejectedLogins logins, Jvm jvm) {
        this.address = address.server();
        this.destination = address.destination();
        this.calls = new TimedCalls(threads, address);
        this.threads = threads;
        this.logins = logins;
        this.jvm = jvm;
    }

    /** The same for all addresses of one running server, once they have been read. */
    String name() {
        return Objects.requireNonNullElse(identity, destination);
    }

    boolean busy() {
        return busy;
    }

    /** The probes to run now, most urgent first. */
    List<Probe> due(long now) {
        List<Probe> due = new ArrayList<>();
        for (Probe probe : probes) {
            if (!busy && probe.schedule.isDue(probe.view(), now)) {
                due.add(probe);
            }
        }
        if (due.isEmpty() || postpones(now)) {
            return List.of();
        }
        due.sort(Probe.MOST_URGENT_FIRST);
        return due.subList(0, Math.min(due.size(), BATCH));
    }

    private boolean postpones(long now) {
        if (!poolsAreOpening(now)) {
            postponedSince = 0;
            return false;
        }
        if (postponedSince == 0) {
            postponedSince = now;
        }
        return now - postponedSince < LONGEST_POSTPONEMENT;
    }

    boolean poolsAreOpening(long now) {
        return probes.stream().anyMatch(probe -> probe.needs.opening(now));
    }

    /** A limit that is keeping a pool out and is this probe's too. Any slot that comes free under it is the pool's. */
    @Nullable
    Refusal limitReached(Probe asking, long now) {
        for (Probe probe : probes) {
            Refusal refusal = probe.needs.refusal(now);
            if (refusal != null
                    && refusal.isLimit()
                    && (refusal == Refusal.SERVER_FULL
                            || refusal == Refusal.POOLER_FULL
                            || probe.hasSameUserAs(asking))) {
                return refusal;
            }
        }
        return null;
    }

    void start(List<Probe> batch) {
        busy = true;
        try {
            threads.execute(() -> read(batch));
        } catch (Throwable noThread) {
            busy = false;
            throw noThread;
        }
    }

    private void read(List<Probe> batch) {
        try {
            for (Probe probe : batch) {
                if (postpones(jvm.now())) {
                    break;
                }
                probe.read();
                ServerView view = probe.view();
                if (view.reading() != null) {
                    identity = view.reading().identity();
                }
                if (view.refusal() == Refusal.SILENT) {
                    break;
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            busy = false;
        }
    }
}
