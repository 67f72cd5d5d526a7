package io.github.poolguard.tracking;

import com.zaxxer.hikari.HikariDataSource;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The pools of one application, and the clock that they share. Thread-safe. */
public final class PoolRegistry {

    public static final int MAX_POOLS = 5000;
    private static final int MAX_NAME = 200;

    /** What a path cannot carry, or a log line should not. */
    private static final Pattern UNSAFE = Pattern.compile("[/\\\\;%\\p{Cc}\\p{Zl}\\p{Zp}]");

    private final LongSupplier clock;
    private final Map<String, WatchedPool> byName = new LinkedHashMap<>();
    private final IdentityHashMap<HikariDataSource, WatchedPool> byPool = new IdentityHashMap<>();
    private final Map<String, Runnable> searches = new ConcurrentHashMap<>();
    private Runnable onAdded = () -> {};

    public PoolRegistry() {
        long origin = System.nanoTime() - 1;
        this.clock = () -> System.nanoTime() - origin;
    }

    /** Positive nanoseconds. */
    public LongSupplier clock() {
        return clock;
    }

    /** Finds a pool's entry, by the pool itself or by its guarded form. */
    public synchronized @Nullable WatchedPool find(HikariDataSource pool) {
        return byPool.get(pool);
    }

    /** Adds a pool, in place of any entry that it had, and returns false if there is no room. */
    public boolean add(String wantedName, WatchedPool watched) {
        Runnable listener;
        synchronized (this) {
            WatchedPool before = byPool.get(watched.pool());
            if (before != null) {
                remove(before);
            }
            String name = safeName(wantedName);
            if (byName.containsKey(name) || byName.size() >= MAX_POOLS) {
                dropClosed();
            }
            if (byName.size() >= MAX_POOLS) {
                return false;
            }
            // The newcomer takes the name, as it is usually the replacement of a pool that is about to close.
            WatchedPool namesake = byName.remove(name);
            watched.addedAt = clock.getAsLong();
            put(name, watched);
            if (namesake != null) {
                int number = 2;
                while (byName.containsKey(name + "-" + number)) {
                    number++;
                }
                put(name + "-" + number, namesake);
            }
            listener = onAdded;
        }
        listener.run();
        return true;
    }

    public static String safeName(String name) {
        return UNSAFE.matcher(name.substring(0, Math.min(name.length(), MAX_NAME)))
                .replaceAll("_");
    }

    public synchronized void onAdded(Runnable listener) {
        onAdded = listener;
    }

    /** Adds a search for pools that may appear behind a bean at any time. */
    public void addSearch(String bean, Runnable search) {
        searches.put(bean, search);
        Runnable listener;
        synchronized (this) {
            listener = onAdded;
        }
        listener.run();
    }

    public void search() {
        searches.values().forEach(Runnable::run);
    }

    public synchronized boolean isEmpty() {
        return byName.isEmpty() && searches.isEmpty();
    }

    public synchronized List<WatchedPool> open() {
        dropClosed();
        return List.copyOf(byName.values());
    }

    private void dropClosed() {
        byName.values().stream()
                .filter(watched -> watched.pool().isClosed())
                .toList()
                .forEach(this::remove);
    }

    private void put(String name, WatchedPool watched) {
        watched.name = name;
        byName.put(name, watched);
        byPool.put(watched.pool(), watched);
        byPool.put(watched.guarded(), watched);
    }

    private void remove(WatchedPool watched) {
        byName.remove(watched.name);
        byPool.remove(watched.pool());
        byPool.remove(watched.guarded());
    }
}
