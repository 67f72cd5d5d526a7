package io.github.poolguard.internal.work;

import io.github.poolguard.internal.support.SafeText;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.util.ClassUtils;

/** Names the work of threads that nothing has marked. Thread-safe. */
public final class ThreadWork {

    /** Far more than an application has executors, so the names are worked out anew only if each thread has its own. */
    private static final int MAX_NAMES = 10_000;

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final Map<String, String> byThreadName = new ConcurrentHashMap<>();
    private final Map<Thread, String> listeners = Collections.synchronizedMap(new WeakHashMap<>());
    private volatile boolean anyListener;

    /** The listener that the thread serves, or else its name without numbers. */
    public String nameOf(Thread thread, String threadName) {
        String name = anyListener ? listeners.get(thread) : null;
        if (name == null) {
            name = byThreadName.get(threadName);
        }
        if (name == null) {
            if (byThreadName.size() >= MAX_NAMES) {
                byThreadName.clear();
            }
            // A thread for each task has a new number each time, and the full check is slow.
            name = byThreadName.computeIfAbsent(
                    DIGITS.matcher(threadName).replaceAll("0"), _ -> SafeText.threadWithoutNumbers(threadName));
            byThreadName.put(threadName, name);
        }
        return name;
    }

    /** Notes the method that a listener container was seen calling on a thread of its own. */
    public void sawListener(Thread thread, String type, String method) {
        // One listener can have a method for each kind of message, and then only its class is certain.
        String onlyClass = ClassUtils.getShortName(type);
        anyListener = true;
        listeners.merge(
                thread,
                WorkNames.method(type, method),
                (known, seen) -> !known.equals(seen) && (known + ".").startsWith(onlyClass + ".") ? onlyClass : seen);
    }
}
