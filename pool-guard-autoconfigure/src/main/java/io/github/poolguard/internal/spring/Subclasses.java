package io.github.poolguard.internal.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;

/** Tells whether a proxy can stand in for a subclass of Hikari's pool: only if it can pass on all that others can reach. */
final class Subclasses {

    private Subclasses() {}

    /** Returns what a proxy could not pass on, or nothing. */
    static Optional<String> obstacle(Class<?> type) {
        if (Modifier.isFinal(type.getModifiers()) || type.isSealed()) {
            return Optional.of("its class is final");
        }
        for (Class<?> own = type; own != HikariDataSource.class; own = own.getSuperclass()) {
            // The classes of one source file reach each other's private members, if they can name the class.
            boolean shared = own.isMemberClass() || own.isLocalClass();
            for (Field field : own.getDeclaredFields()) {
                if (belongsToInstance(field) && (shared || !Modifier.isPrivate(field.getModifiers()))) {
                    return Optional.of("other classes can reach its field " + field.getName());
                }
            }
            for (Method method : own.getDeclaredMethods()) {
                boolean hidden = Modifier.isPrivate(method.getModifiers());
                // Frameworks call annotated methods by reflection.
                if (belongsToInstance(method)
                        && (hidden
                                ? shared || method.getAnnotations().length > 0
                                : Modifier.isFinal(method.getModifiers()))) {
                    return Optional.of("a proxy cannot pass on calls of its " + (hidden ? "private" : "final")
                            + " method " + method.getName());
                }
            }
        }
        return Optional.empty();
    }

    private static boolean belongsToInstance(Member member) {
        return !member.isSynthetic() && !Modifier.isStatic(member.getModifiers());
    }
}
