package io.github.poolguard.internal.pool;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.tracking.PoolTracker;
import io.github.poolguard.internal.tracking.RemoteCalls;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The pools of one application, and the JVM that they share. Thread-safe. */
public final class PoolRegistry {

    /** Bounds the memory and the time of a tick where code makes pools without end. */
    public static final int MAX_POOLS = 5000;

    private static final int MAX_NAME = 200;

    /** What a path cannot carry, or a log line should not. */
    private static final Pattern UNSAFE = Pattern.compile("[/\\\\;%\\p{Cc}\\p{Zl}\\p{Zp}]");

    private static final Pattern URL_START = Pattern.compile("(?i)jdbc:|\\b[a-z0-9]{1,20}://");

    /** Weak, so that it keeps no context alive. */
    private static final Set<PoolRegistry> IN_THIS_JVM = Collections.newSetFromMap(new WeakHashMap<>());

    private final EarlyFailures earlyFailures = new EarlyFailures(this);
    private final Jvm jvm;
    private final RemoteCalls remoteCalls;
    private final Map<String, WatchedPool> byName = new LinkedHashMap<>();
    private final IdentityHashMap<HikariDataSource, WatchedPool> byPool = new IdentityHashMap<>();
    private final Map<String, Runnable> searches = new ConcurrentHashMap<>();
    private Runnable onAdded = () -> {};

    private volatile boolean overflowed;

    public PoolRegistry(Jvm jvm) {
        this.jvm = jvm;
        this.remoteCalls = new RemoteCalls(jvm.clock());
    }

    public RemoteCalls remoteCalls() {
        return remoteCalls;
    }

    /** Those that have had a pool. */
    static List<PoolRegistry> inThisJvm() {
        synchronized (IN_THIS_JVM) {
            return List.copyOf(IN_THIS_JVM);
        }
    }

    public EarlyFailures earlyFailures() {
        return earlyFailures;
    }

    public Jvm jvm() {
        return jvm;
    }

    /** Whether a pool has been left out for lack of room. */
    public boolean overflowed() {
        return overflowed;
    }

    /** Finds a pool's entry, by the pool itself or by its guarded form. */
    public synchronized @Nullable WatchedPool find(HikariDataSource pool) {
        return byPool.get(pool);
    }

    /** Adds a pool, in place of any entry that it had, and returns false if there is no room. */
    public boolean add(String wantedName, WatchedPool watched) {
        synchronized (IN_THIS_JVM) {
            IN_THIS_JVM.add(this);
        }
        PoolTracker tracker = watched.tracker();
        if (tracker != null) {
            tracker.explainEarlyFailures(failure -> earlyFailures.explain(watched, tracker, failure));
        }
        String name = safeName(wantedName);
        if (isTakenOrFull(name)) {
            dropClosed();
        }
        Runnable listener;
        synchronized (this) {
            WatchedPool before = byPool.get(watched.pool());
            if (before != null) {
                remove(before);
            }
            if (byName.size() >= MAX_POOLS) {
                overflowed = true;
                return false;
            }
            // The newcomer takes the name, as it is usually the replacement of a pool that is about to close.
            WatchedPool namesake = byName.remove(name);
            watched.addedAt = jvm.now();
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

    /** A name is the user's own choice of label, unless it is the pool's URL, of which only the server is shown. */
    public static String safeName(String given) {
        Matcher url = URL_START.matcher(given);
        String name = url.find()
                ? given.substring(0, url.start())
                        + Address.of(given.substring(url.start()), "pool").server()
                : given;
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

    /** By the name of their bean. They call the application's code. */
    public Map<String, Runnable> searches() {
        return Map.copyOf(searches);
    }

    public synchronized boolean isEmpty() {
        return byName.isEmpty() && searches.isEmpty();
    }

    public List<WatchedPool> open() {
        dropClosed();
        return all();
    }

    synchronized List<WatchedPool> all() {
        return List.copyOf(byName.values());
    }

    private synchronized boolean isTakenOrFull(String name) {
        return byName.containsKey(name) || byName.size() >= MAX_POOLS;
    }

    /** Asks outside the lock, as a pool may be of the application's own class. */
    private void dropClosed() {
        all().stream().filter(PoolRegistry::isClosed).forEach(this::remove);
    }

    private static boolean isClosed(WatchedPool watched) {
        try {
            return watched.pool().isClosed();
        } catch (RuntimeException unknown) {
            return false;
        }
    }

    private void put(String name, WatchedPool watched) {
        watched.name = name;
        byName.put(name, watched);
        byPool.put(watched.pool(), watched);
        byPool.put(watched.guarded(), watched);
    }

    private synchronized void remove(WatchedPool watched) {
        byName.remove(watched.name, watched);
        byPool.remove(watched.pool(), watched);
        byPool.remove(watched.guarded(), watched);
    }
}
