package io.github.poolguard.internal.tracking;

import io.github.poolguard.internal.stack.Borrow;
import io.github.poolguard.internal.stack.CodePath;
import io.github.poolguard.internal.stack.CodeReader;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers what was read from each borrow's stack, since an application borrows in few ways. For the sampler's thread only. */
final class KnownBorrows {
    /** More ways to borrow than most applications have. */
    private static final int MAX_KNOWN = 500;

    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    record Reading(CodePath path, Borrow borrow) {}

    /** A 64-bit hash stands for the stack, as keeping the stacks themselves would take megabytes. */
    private record Key(long stack, boolean inRequest, Map.@Nullable Entry<String, String> task) {}

    private final CodeReader reader;
    private final Map<Key, Reading> readings = new HashMap<>();

    KnownBorrows(CodeReader reader) {
        this.reader = reader;
    }

    Reading read(StackTraceElement[] stack, boolean inRequest, Map.@Nullable Entry<String, String> task) {
        if (readings.size() > MAX_KNOWN) {
            readings.clear();
        }
        return readings.computeIfAbsent(new Key(hash(stack), inRequest, task), _ -> {
            CodePath path = reader.read(stack, inRequest, task);
            return new Reading(path, new Borrow(path.site(), path.place(), reader.manner(stack)));
        });
    }

    private static long hash(StackTraceElement[] stack) {
        long hash = 0;
        for (StackTraceElement frame : stack) {
            hash = mix(hash, frame.getClassName().hashCode());
            hash = mix(hash, frame.getMethodName().hashCode());
            hash = mix(hash, frame.getLineNumber());
        }
        return hash;
    }

    private static long mix(long hash, int value) {
        return Long.rotateLeft((hash ^ value) * ODD_MULTIPLIER, 29);
    }
}
