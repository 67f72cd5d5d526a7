package io.github.poolguard.internal.work;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;

/** Takes the name of a unit of work to other threads, wherever the application propagates its context. */
public final class WorkPropagation implements ThreadLocalAccessor<Work> {

    static final String KEY = "poolguard.work";

    private WorkPropagation() {}

    /** Replaces any that an earlier application context registered. */
    public static void register() {
        ContextRegistry.getInstance().registerThreadLocalAccessor(new WorkPropagation());
    }

    @Override
    public Object key() {
        return KEY;
    }

    @Override
    public @Nullable Work getValue() {
        return Work.current();
    }

    @Override
    public void setValue(Work work) {
        if (!Work.isUnderWay()) {
            Work.mark(work.nameOnly());
        }
    }

    /** Also ends a scope that began on an unmarked thread, as {@link #setValue(Work)} ends any other. */
    @Override
    public void setValue() {
        if (!Work.isUnderWay()) {
            Work.mark(null);
        }
    }
}
