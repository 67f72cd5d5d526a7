package io.github.poolguard.internal.work;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SmartApplicationListener;

/** Marks the thread that starts the application, up to its last runner and ready-event listener. */
public final class StartUp implements BeanFactoryPostProcessor, SmartApplicationListener, DisposableBean {

    private final ApplicationContext context;
    private final Work work = new Work(Work.Kind.START_UP, () -> "start-up");
    private @Nullable Work earlier;
    private boolean runByBoot;

    public StartUp(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        runByBoot = beans.containsSingleton("springApplicationArguments");
        earlier = Work.mark(work);
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return type == ContextRefreshedEvent.class || type == AvailabilityChangeEvent.class;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void onApplicationEvent(ApplicationEvent event) {
        boolean last = !runByBoot
                || (event instanceof AvailabilityChangeEvent<?> change
                        && change.getState() == ReadinessState.ACCEPTING_TRAFFIC);
        if (last && event.getSource() == context) {
            destroy();
        }
    }

    /** A start that fails closes the context on the same thread. */
    @Override
    public void destroy() {
        if (Work.current() == work) {
            Work.endCurrent(earlier);
        }
    }
}
