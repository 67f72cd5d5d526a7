package io.github.poolguard.internal.gate;

import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Has Spring's executors, which also run {@code @Async} methods, carry a test over to their threads. */
final class ExecutorOwners implements BeanPostProcessor {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ThreadPoolTaskExecutor executor) {
            executor.setTaskDecorator(aroundItsOwn(bean));
        } else if (bean instanceof SimpleAsyncTaskExecutor executor && !(bean instanceof TaskScheduler)) {
            executor.setTaskDecorator(aroundItsOwn(bean));
        }
        return bean;
    }

    /** The application's decorator goes on seeing the task itself. Spring has no getter for it. */
    private static TaskDecorator aroundItsOwn(Object executor) {
        return new DirectFieldAccessor(executor).getPropertyValue("taskDecorator") instanceof TaskDecorator own
                ? task -> Task.carrying(own.decorate(task))
                : Task::carrying;
    }
}
