package io.github.poolguard.internal.pool;

import io.github.poolguard.FindingIds;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.database.Refusal;
import io.github.poolguard.internal.snapshot.Gauges;
import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.CodeReader;
import io.github.poolguard.internal.support.Fix;
import io.github.poolguard.internal.support.Nanos;
import io.github.poolguard.internal.support.SafeText;
import io.github.poolguard.internal.support.Words;
import io.github.poolguard.internal.tracking.PoolTracker;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains a borrow that fails while the application starts, before there is any report. Thread-safe. */
public final class EarlyFailures {

    /** A failure that ends start-up has come up through the callers by then. */
    private static final long RECENT = Nanos.seconds(10);

    private static final int POOLS_SHOWN = 10;

    private record Explained(String line, long at) {}

    private final PoolRegistry registry;
    private volatile @Nullable Explained latest;

    EarlyFailures(PoolRegistry registry) {
        this.registry = registry;
    }

    /** Called on the thread whose borrow has failed. */
    Optional<String> explain(WatchedPool watched, PoolTracker tracker, SQLException failure) {
        boolean timeout = failure instanceof SQLTransientConnectionException && failure.getCause() == null;
        Optional<String> line = timeout ? Optional.of(whoHolds(watched, tracker)) : atALimit(Refusal.of(failure));
        line.ifPresent(found ->
                latest = new Explained(Words.oneLine(found), registry.jvm().now()));
        return line.map(Words::oneLine);
    }

    /** Adds the diagnosis to what ended start-up, as libraries drop causes and a pool may fail in its constructor. */
    public void explain(Throwable failure) {
        Explained known = latest;
        Optional.ofNullable(known)
                .filter(explained -> registry.jvm().now() - explained.at() < RECENT)
                .map(explained -> "A borrow failed just before this. " + explained.line())
                .or(() -> SafeText.causes(failure)
                        .flatMap(cause ->
                                cause instanceof SQLException sql ? atALimit(Refusal.of(sql)).stream() : Stream.empty())
                        .findFirst())
                .ifPresent(line -> failure.addSuppressed(PoolTracker.asSuppressed(line)));
    }

    private Optional<String> atALimit(Refusal refusal) {
        if (!refusal.isLimit()) {
            return Optional.empty();
        }
        List<String> pools = registry.all().stream()
                .limit(POOLS_SHOWN)
                .map(each -> "'" + each.name() + "' ("
                        + HikariPools.gauges(each.pool()).maximum() + " on "
                        + Address.of(each.pool(), each.name()).server() + ")")
                .toList();
        return Optional.of(FindingIds.SERVER_CONNECTIONS_EXHAUSTED + ": A pool cannot connect because "
                + refusal.description()
                + (pools.isEmpty()
                        ? ""
                        : ". Each replica of this application opens up to the size of " + String.join(" and ", pools))
                + "; make the pools smaller, run fewer replicas or raise that limit.");
    }

    private static String whoHolds(WatchedPool watched, PoolTracker tracker) {
        Gauges gauges = HikariPools.gauges(watched.pool());
        List<PoolTracker.EarlyHold> holds = tracker.earlyHolds();
        String pool = "pool '" + watched.name() + "'";
        if (holds.size() < gauges.maximum()) {
            return "Start-up holds " + holds.size() + " of the " + gauges.maximum() + " connections of " + pool
                    + ", of which " + gauges.total() + " are open; look at how long a login to the server takes.";
        }
        CodeReader reader = new CodeReader(List.of(), Thread.currentThread().getContextClassLoader());
        Borrow asking = borrow(reader, List.of(Thread.currentThread().getStackTrace()));
        String holders = holds.stream()
                .map(hold -> name(borrow(reader, hold.stack())))
                .distinct()
                .limit(POOLS_SHOWN)
                .collect(Collectors.joining(" and "));
        if (!holds.stream().allMatch(hold -> hold.thread() == Thread.currentThread())) {
            return "All " + gauges.maximum() + " connections of " + pool + " are held during start-up, by " + holders
                    + ", while " + name(asking) + " asks for one; have them take turns, or close theirs sooner.";
        }
        int needed = gauges.maximum() + 1;
        return FindingIds.NESTED_ACQUISITION + ": One thread holds "
                + (needed == 2
                        ? "the only connection"
                        : needed == 3 ? "both connections" : "all " + gauges.maximum() + " connections")
                + " of " + pool + ", for " + holders + ", and " + name(asking)
                + " asks for another on that thread, which can never come;"
                + " close the earlier ones first, or make the pool at least " + needed + ": "
                + new Fix()
                        .poolSetting(watched.propertyPrefix(), HikariSettings.MAXIMUM_POOL_SIZE, needed)
                        .text("")
                        .replaceFirst("^#? \\s*", "");
    }

    private static Borrow borrow(CodeReader reader, List<StackTraceElement> frames) {
        StackTraceElement[] stack = frames.toArray(StackTraceElement[]::new);
        CodePath path = reader.read(stack, false, null);
        return new Borrow(path.site(), path.place(), reader.manner(stack));
    }

    private static String name(Borrow borrow) {
        return Objects.requireNonNullElse(
                borrow.manner().library(), borrow.site().place("start-up"));
    }
}
