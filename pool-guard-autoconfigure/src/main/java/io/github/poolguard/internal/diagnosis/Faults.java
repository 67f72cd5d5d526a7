package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Risk;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.support.SafeText;
import io.github.poolguard.internal.support.Words;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs Pool Guard's own steps for one pool, server or report, and turns whatever they throw into a finding. Not thread-safe. */
public final class Faults {

    private static final String ADVICE =
            "The application is not affected. Until this clears, go by the hikaricp.* meters. If it lasts, report it to Pool Guard with the stack trace from the log.";

    private final Consumer<Throwable> log;
    private @Nullable String step;
    private @Nullable Throwable fault;

    public Faults(Consumer<Throwable> log) {
        this.log = log;
    }

    /**
     * Returns the step's result, or the fallback if it throws.
     *
     * @param what completes "Pool Guard could not ..."
     */
    public <T> T attempt(String what, Supplier<T> action, T fallback) {
        try {
            return action.get();
        } catch (Throwable thrown) {
            note(what, thrown);
            return fallback;
        }
    }

    public void run(String what, Runnable action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            note(what, thrown);
        }
    }

    /** Keeps the first, as later ones tend to follow from it. Allocates nothing, since the heap may be full. */
    public void note(String what, Throwable thrown) {
        if (fault == null) {
            step = what;
            fault = thrown;
        }
    }

    public boolean any() {
        return fault != null;
    }

    /** Returns the finding for what has gone wrong since the last call. */
    public Optional<Finding> take(@Nullable String pool, @Nullable String server) {
        Throwable thrown = fault;
        if (thrown == null) {
            return Optional.empty();
        }
        Finding finding = finding(pool, server)
                .evidence("exception", SafeText.kindOf(thrown))
                .say(
                        "Pool Guard could not " + step
                                + (pool != null ? " for pool '" + pool + "'" : server != null ? " for " + server : "")
                                + " (" + thrown.getClass().getSimpleName()
                                + "), so that part of the report is unknown.",
                        ADVICE);
        log.accept(thrown);
        fault = null;
        return Optional.of(finding);
    }

    /** The finding for what one step threw for a server. */
    public static Finding onServer(String server, String what, Throwable thrown, Consumer<Throwable> log) {
        Faults faults = new Faults(log);
        faults.note(what, thrown);
        return faults.take(null, server).orElseThrow();
    }

    /** A part of the application that is out of sight for a reason other than an exception. */
    public static Finding unseen(String summary, String advice) {
        return finding(null, null).say(summary, advice);
    }

    public static Finding stale(long seconds, Risk lastRisk, @Nullable Throwable lastFault) {
        return finding(null, null)
                .evidence("staleSeconds", seconds)
                .evidence("lastKnownRisk", lastRisk.name())
                .evidence("exception", lastFault == null ? null : SafeText.kindOf(lastFault))
                .say(
                        "This report has not been renewed for " + Words.duration((double) seconds)
                                + ", so the state of the pools is unknown; all that follows is from then.",
                        "Go by the hikaricp.* meters. Check whether the JVM is out of memory, threads or CPU; a thread dump shows what poolguard-sampler is doing.");
    }

    private static FindingBuilder finding(@Nullable String pool, @Nullable String server) {
        return new FindingBuilder(FindingKind.GUARD_FAULT, Severity.WARNING)
                .pool(pool, null)
                .server(server);
    }
}
