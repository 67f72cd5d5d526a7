package io.github.poolguard.internal.work;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.ScheduledTaskObservationContext;

/** Marks each run of a {@code @Scheduled} method, which Spring wraps in an observation. */
public final class ScheduledMethods implements ObservationHandler<ScheduledTaskObservationContext> {

    /** The scope can be opened again, here or on other threads. Only the outermost on this thread is the run. */
    private static final class Run {
        final Thread thread = Thread.currentThread();
        int scopes;

        @Nullable
        Work earlier;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof ScheduledTaskObservationContext;
    }

    @Override
    public void onStart(ScheduledTaskObservationContext task) {
        task.put(Run.class, new Run());
    }

    @Override
    public void onScopeOpened(ScheduledTaskObservationContext task) {
        Run run = task.get(Run.class);
        if (run != null && run.thread == Thread.currentThread() && run.scopes++ == 0) {
            run.earlier =
                    Work.mark(Work.task(task.getTargetClass(), task.getMethod().getName()));
        }
    }

    @Override
    public void onScopeClosed(ScheduledTaskObservationContext task) {
        Run run = task.get(Run.class);
        if (run != null && run.thread == Thread.currentThread() && --run.scopes == 0) {
            Work.endCurrent(run.earlier);
        }
    }
}
