package io.github.poolguard.autoconfigure;

import io.github.poolguard.internal.report.Guard;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;

/**
 * A child context shares its parent's Pool Guard if the parent has pools. A pool can have only one tracker, and the pools of
 * both must add up to one budget.
 */
final class ParentContext {

    private ParentContext() {}

    /** Returns the parent's bean of this type if Pool Guard is shared, and otherwise a new one. */
    static <T> T sharedOr(ApplicationContext context, Class<T> type, Supplier<T> own) {
        ApplicationContext parent = context.getParent();
        return parent != null && isGuardedAndHasPools(parent) ? parent.getBean(type) : own.get();
    }

    /** Goes by definitions, so that every bean gets the same answer. */
    private static boolean isGuardedAndHasPools(ApplicationContext parent) {
        return Stream.of(Guard.class, DataSource.class)
                .allMatch(type ->
                        BeanFactoryUtils.beanNamesForTypeIncludingAncestors(parent, type, true, false).length > 0);
    }
}
