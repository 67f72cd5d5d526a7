package io.github.poolguard.internal.spring;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Keeps a proxy's fields in step with its pool's. A class proxy inherits the fields but not their values, and some code goes
 * round the methods: Boot reads {@code pool} for its meters, and Hikari's {@code copyStateTo} writes the settings.
 */
final class FieldMirror {

    /** From here the JVM warns of a write to a final field. */
    private static final int FINAL_MEANS_FINAL = 26;

    private static final List<Field> FIELDS = Stream.of(HikariConfig.class, HikariDataSource.class)
            .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .filter(field ->
                    !Modifier.isFinal(field.getModifiers()) || Runtime.version().feature() < FINAL_MEANS_FINAL)
            .toList();

    static {
        FIELDS.forEach(ReflectionUtils::makeAccessible);
    }

    private final HikariDataSource pool;
    private final HikariDataSource proxy;
    private final @Nullable Object[] copied = new Object[FIELDS.size()];
    private volatile boolean started;

    FieldMirror(HikariDataSource pool, HikariDataSource proxy) {
        this.pool = pool;
        this.proxy = proxy;
        for (int i = 0; i < copied.length; i++) {
            copied[i] = ReflectionUtils.getField(FIELDS.get(i), proxy);
        }
        update();
    }

    /** Whether the pool's start has been copied, after which a borrow changes no field. */
    boolean started() {
        return started;
    }

    /** Gives the pool what was written to the proxy since the last update, and the proxy all else. */
    synchronized void update() {
        boolean startedBefore = pool.getHikariPoolMXBean() != null;
        for (int i = 0; i < copied.length; i++) {
            Field field = FIELDS.get(i);
            Object seen = ReflectionUtils.getField(field, proxy);
            if (!same(field, seen, copied[i])) {
                ReflectionUtils.setField(field, pool, seen);
            }
            copied[i] = ReflectionUtils.getField(field, pool);
            if (!same(field, seen, copied[i])) {
                ReflectionUtils.setField(field, proxy, copied[i]);
            }
        }
        started = startedBefore;
    }

    @SuppressWarnings(
            "ReferenceEquality") // An equal object is not the same one, and equals may be the application's code.
    private static boolean same(Field field, @Nullable Object a, @Nullable Object b) {
        return field.getType().isPrimitive() ? Objects.equals(a, b) : a == b;
    }
}
